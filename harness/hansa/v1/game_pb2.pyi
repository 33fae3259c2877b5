from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Shape(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SHAPE_UNSPECIFIED: _ClassVar[Shape]
    SHAPE_TRADER: _ClassVar[Shape]
    SHAPE_MERCHANT: _ClassVar[Shape]

class Ability(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ABILITY_UNSPECIFIED: _ClassVar[Ability]
    ABILITY_KEYS: _ClassVar[Ability]
    ABILITY_ACTIONS: _ClassVar[Ability]
    ABILITY_PRIVILEGE: _ClassVar[Ability]
    ABILITY_BOOK: _ClassVar[Ability]
    ABILITY_BAGS: _ClassVar[Ability]

class Privilege(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PRIVILEGE_UNSPECIFIED: _ClassVar[Privilege]
    PRIVILEGE_WHITE: _ClassVar[Privilege]
    PRIVILEGE_ORANGE: _ClassVar[Privilege]
    PRIVILEGE_PINK: _ClassVar[Privilege]
    PRIVILEGE_BLACK: _ClassVar[Privilege]

class Marker(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MARKER_UNSPECIFIED: _ClassVar[Marker]
    MARKER_EXTRA_OFFICE: _ClassVar[Marker]
    MARKER_SWAP: _ClassVar[Marker]
    MARKER_ACTIONS_3: _ClassVar[Marker]
    MARKER_ACTIONS_4: _ClassVar[Marker]
    MARKER_UPGRADE: _ClassVar[Marker]
    MARKER_REMOVE_3: _ClassVar[Marker]
    MARKER_MOVE_3: _ClassVar[Marker]

class Effect(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    EFFECT_UNSPECIFIED: _ClassVar[Effect]
    EFFECT_MOVE_ANY_2: _ClassVar[Effect]
    EFFECT_UPGRADE_PRIVILEGE: _ClassVar[Effect]
    EFFECT_GREEN_OFFICE: _ClassVar[Effect]
    EFFECT_PLACE_2_FROM_ROUTE: _ClassVar[Effect]
    EFFECT_PLACE_2_IN_REGION: _ClassVar[Effect]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_PAWN_SETUP: _ClassVar[Phase]
    PHASE_TURN: _ClassVar[Phase]
    PHASE_MOVE: _ClassVar[Phase]
    PHASE_DISPLACED: _ClassVar[Phase]
    PHASE_REWARD: _ClassVar[Phase]
    PHASE_UPGRADE: _ClassVar[Phase]
    PHASE_SWAP: _ClassVar[Phase]
    PHASE_REMOVE: _ClassVar[Phase]
    PHASE_MARKER: _ClassVar[Phase]
    PHASE_PAWN: _ClassVar[Phase]
    PHASE_EFFECT: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]

class Verb(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    VERB_UNSPECIFIED: _ClassVar[Verb]
    VERB_END: _ClassVar[Verb]
    VERB_DONE: _ClassVar[Verb]
    VERB_INCOME: _ClassVar[Verb]
    VERB_PLACE: _ClassVar[Verb]
    VERB_DISPLACE: _ClassVar[Verb]
    VERB_LIFT: _ClassVar[Verb]
    VERB_PUT: _ClassVar[Verb]
    VERB_CLAIM: _ClassVar[Verb]
    VERB_OFFICE: _ClassVar[Verb]
    VERB_EXTRA_OFFICE: _ClassVar[Verb]
    VERB_UPGRADE: _ClassVar[Verb]
    VERB_TABLE: _ClassVar[Verb]
    VERB_USE: _ClassVar[Verb]
    VERB_SWAP: _ClassVar[Verb]
    VERB_REMOVE: _ClassVar[Verb]
    VERB_MARKER: _ClassVar[Verb]
    VERB_PAWN: _ClassVar[Verb]
    VERB_STEP: _ClassVar[Verb]
    VERB_GREEN_OFFICE: _ClassVar[Verb]

class MoveKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    MOVE_KIND_UNSPECIFIED: _ClassVar[MoveKind]
    MOVE_KIND_OWN: _ClassVar[MoveKind]
    MOVE_KIND_OPPONENTS: _ClassVar[MoveKind]
    MOVE_KIND_ANY: _ClassVar[MoveKind]
SHAPE_UNSPECIFIED: Shape
SHAPE_TRADER: Shape
SHAPE_MERCHANT: Shape
ABILITY_UNSPECIFIED: Ability
ABILITY_KEYS: Ability
ABILITY_ACTIONS: Ability
ABILITY_PRIVILEGE: Ability
ABILITY_BOOK: Ability
ABILITY_BAGS: Ability
PRIVILEGE_UNSPECIFIED: Privilege
PRIVILEGE_WHITE: Privilege
PRIVILEGE_ORANGE: Privilege
PRIVILEGE_PINK: Privilege
PRIVILEGE_BLACK: Privilege
MARKER_UNSPECIFIED: Marker
MARKER_EXTRA_OFFICE: Marker
MARKER_SWAP: Marker
MARKER_ACTIONS_3: Marker
MARKER_ACTIONS_4: Marker
MARKER_UPGRADE: Marker
MARKER_REMOVE_3: Marker
MARKER_MOVE_3: Marker
EFFECT_UNSPECIFIED: Effect
EFFECT_MOVE_ANY_2: Effect
EFFECT_UPGRADE_PRIVILEGE: Effect
EFFECT_GREEN_OFFICE: Effect
EFFECT_PLACE_2_FROM_ROUTE: Effect
EFFECT_PLACE_2_IN_REGION: Effect
PHASE_UNSPECIFIED: Phase
PHASE_PAWN_SETUP: Phase
PHASE_TURN: Phase
PHASE_MOVE: Phase
PHASE_DISPLACED: Phase
PHASE_REWARD: Phase
PHASE_UPGRADE: Phase
PHASE_SWAP: Phase
PHASE_REMOVE: Phase
PHASE_MARKER: Phase
PHASE_PAWN: Phase
PHASE_EFFECT: Phase
PHASE_OVER: Phase
VERB_UNSPECIFIED: Verb
VERB_END: Verb
VERB_DONE: Verb
VERB_INCOME: Verb
VERB_PLACE: Verb
VERB_DISPLACE: Verb
VERB_LIFT: Verb
VERB_PUT: Verb
VERB_CLAIM: Verb
VERB_OFFICE: Verb
VERB_EXTRA_OFFICE: Verb
VERB_UPGRADE: Verb
VERB_TABLE: Verb
VERB_USE: Verb
VERB_SWAP: Verb
VERB_REMOVE: Verb
VERB_MARKER: Verb
VERB_PAWN: Verb
VERB_STEP: Verb
VERB_GREEN_OFFICE: Verb
MOVE_KIND_UNSPECIFIED: MoveKind
MOVE_KIND_OWN: MoveKind
MOVE_KIND_OPPONENTS: MoveKind
MOVE_KIND_ANY: MoveKind

class Pieces(_message.Message):
    __slots__ = ("traders", "merchants")
    TRADERS_FIELD_NUMBER: _ClassVar[int]
    MERCHANTS_FIELD_NUMBER: _ClassVar[int]
    traders: int
    merchants: int
    def __init__(self, traders: _Optional[int] = ..., merchants: _Optional[int] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("id", "text", "verb", "shape", "house", "route", "city", "space", "pieces", "ability", "marker", "privilege", "province")
    ID_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    VERB_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    HOUSE_FIELD_NUMBER: _ClassVar[int]
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    CITY_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    PIECES_FIELD_NUMBER: _ClassVar[int]
    ABILITY_FIELD_NUMBER: _ClassVar[int]
    MARKER_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    PROVINCE_FIELD_NUMBER: _ClassVar[int]
    id: int
    text: str
    verb: Verb
    shape: Shape
    house: int
    route: int
    city: int
    space: int
    pieces: Pieces
    ability: Ability
    marker: Marker
    privilege: Privilege
    province: int
    def __init__(self, id: _Optional[int] = ..., text: _Optional[str] = ..., verb: _Optional[_Union[Verb, str]] = ..., shape: _Optional[_Union[Shape, str]] = ..., house: _Optional[int] = ..., route: _Optional[int] = ..., city: _Optional[int] = ..., space: _Optional[int] = ..., pieces: _Optional[_Union[Pieces, _Mapping]] = ..., ability: _Optional[_Union[Ability, str]] = ..., marker: _Optional[_Union[Marker, str]] = ..., privilege: _Optional[_Union[Privilege, str]] = ..., province: _Optional[int] = ...) -> None: ...

class Office(_message.Message):
    __slots__ = ("index", "shape", "privilege", "points")
    INDEX_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    index: int
    shape: Shape
    privilege: Privilege
    points: int
    def __init__(self, index: _Optional[int] = ..., shape: _Optional[_Union[Shape, str]] = ..., privilege: _Optional[_Union[Privilege, str]] = ..., points: _Optional[int] = ...) -> None: ...

class City(_message.Message):
    __slots__ = ("name", "offices", "abilities", "routes", "green", "regions", "x", "y")
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFICES_FIELD_NUMBER: _ClassVar[int]
    ABILITIES_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    GREEN_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    name: str
    offices: _containers.RepeatedCompositeFieldContainer[Office]
    abilities: _containers.RepeatedScalarFieldContainer[Ability]
    routes: _containers.RepeatedScalarFieldContainer[int]
    green: bool
    regions: _containers.RepeatedScalarFieldContainer[int]
    x: int
    y: int
    def __init__(self, name: _Optional[str] = ..., offices: _Optional[_Iterable[_Union[Office, _Mapping]]] = ..., abilities: _Optional[_Iterable[_Union[Ability, str]]] = ..., routes: _Optional[_Iterable[int]] = ..., green: bool = ..., regions: _Optional[_Iterable[int]] = ..., x: _Optional[int] = ..., y: _Optional[int] = ...) -> None: ...

class Route(_message.Message):
    __slots__ = ("name", "cities", "houses", "ships", "tavern", "permanent", "region")
    NAME_FIELD_NUMBER: _ClassVar[int]
    CITIES_FIELD_NUMBER: _ClassVar[int]
    HOUSES_FIELD_NUMBER: _ClassVar[int]
    SHIPS_FIELD_NUMBER: _ClassVar[int]
    TAVERN_FIELD_NUMBER: _ClassVar[int]
    PERMANENT_FIELD_NUMBER: _ClassVar[int]
    REGION_FIELD_NUMBER: _ClassVar[int]
    name: str
    cities: _containers.RepeatedScalarFieldContainer[int]
    houses: _containers.RepeatedScalarFieldContainer[int]
    ships: _containers.RepeatedScalarFieldContainer[int]
    tavern: bool
    permanent: Effect
    region: int
    def __init__(self, name: _Optional[str] = ..., cities: _Optional[_Iterable[int]] = ..., houses: _Optional[_Iterable[int]] = ..., ships: _Optional[_Iterable[int]] = ..., tavern: bool = ..., permanent: _Optional[_Union[Effect, str]] = ..., region: _Optional[int] = ...) -> None: ...

class TableSpace(_message.Message):
    __slots__ = ("privilege", "points")
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    privilege: Privilege
    points: int
    def __init__(self, privilege: _Optional[_Union[Privilege, str]] = ..., points: _Optional[int] = ...) -> None: ...

class Province(_message.Message):
    __slots__ = ("number", "neighbours", "routes")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    NEIGHBOURS_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    number: int
    neighbours: _containers.RepeatedScalarFieldContainer[int]
    routes: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, number: _Optional[int] = ..., neighbours: _Optional[_Iterable[int]] = ..., routes: _Optional[_Iterable[int]] = ...) -> None: ...

class Region(_message.Message):
    __slots__ = ("name", "permit_cities", "points")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PERMIT_CITIES_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    permit_cities: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, name: _Optional[str] = ..., permit_cities: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[int]] = ...) -> None: ...

class Board(_message.Message):
    __slots__ = ("id", "hash", "cities", "routes", "link_cities", "link_points", "table_route", "table_city", "table_spaces", "completed_cities_limit", "provinces", "regions", "source")
    ID_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    CITIES_FIELD_NUMBER: _ClassVar[int]
    ROUTES_FIELD_NUMBER: _ClassVar[int]
    LINK_CITIES_FIELD_NUMBER: _ClassVar[int]
    LINK_POINTS_FIELD_NUMBER: _ClassVar[int]
    TABLE_ROUTE_FIELD_NUMBER: _ClassVar[int]
    TABLE_CITY_FIELD_NUMBER: _ClassVar[int]
    TABLE_SPACES_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_CITIES_LIMIT_FIELD_NUMBER: _ClassVar[int]
    PROVINCES_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    id: str
    hash: str
    cities: _containers.RepeatedCompositeFieldContainer[City]
    routes: _containers.RepeatedCompositeFieldContainer[Route]
    link_cities: _containers.RepeatedScalarFieldContainer[int]
    link_points: _containers.RepeatedScalarFieldContainer[int]
    table_route: int
    table_city: int
    table_spaces: _containers.RepeatedCompositeFieldContainer[TableSpace]
    completed_cities_limit: int
    provinces: _containers.RepeatedCompositeFieldContainer[Province]
    regions: _containers.RepeatedCompositeFieldContainer[Region]
    source: str
    def __init__(self, id: _Optional[str] = ..., hash: _Optional[str] = ..., cities: _Optional[_Iterable[_Union[City, _Mapping]]] = ..., routes: _Optional[_Iterable[_Union[Route, _Mapping]]] = ..., link_cities: _Optional[_Iterable[int]] = ..., link_points: _Optional[_Iterable[int]] = ..., table_route: _Optional[int] = ..., table_city: _Optional[int] = ..., table_spaces: _Optional[_Iterable[_Union[TableSpace, _Mapping]]] = ..., completed_cities_limit: _Optional[int] = ..., provinces: _Optional[_Iterable[_Union[Province, _Mapping]]] = ..., regions: _Optional[_Iterable[_Union[Region, _Mapping]]] = ..., source: _Optional[str] = ...) -> None: ...

class Setup(_message.Message):
    __slots__ = ("edition", "rules", "seats", "board", "actions")
    EDITION_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    edition: str
    rules: int
    seats: int
    board: Board
    actions: _containers.RepeatedCompositeFieldContainer[Action]
    def __init__(self, edition: _Optional[str] = ..., rules: _Optional[int] = ..., seats: _Optional[int] = ..., board: _Optional[_Union[Board, _Mapping]] = ..., actions: _Optional[_Iterable[_Union[Action, _Mapping]]] = ...) -> None: ...

class Desk(_message.Message):
    __slots__ = ("keys", "actions", "privilege", "book", "bags")
    KEYS_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    PRIVILEGE_FIELD_NUMBER: _ClassVar[int]
    BOOK_FIELD_NUMBER: _ClassVar[int]
    BAGS_FIELD_NUMBER: _ClassVar[int]
    keys: int
    actions: int
    privilege: int
    book: int
    bags: int
    def __init__(self, keys: _Optional[int] = ..., actions: _Optional[int] = ..., privilege: _Optional[int] = ..., book: _Optional[int] = ..., bags: _Optional[int] = ...) -> None: ...

class Score(_message.Message):
    __slots__ = ("play", "abilities", "markers", "table", "cities", "network", "regions", "total")
    PLAY_FIELD_NUMBER: _ClassVar[int]
    ABILITIES_FIELD_NUMBER: _ClassVar[int]
    MARKERS_FIELD_NUMBER: _ClassVar[int]
    TABLE_FIELD_NUMBER: _ClassVar[int]
    CITIES_FIELD_NUMBER: _ClassVar[int]
    NETWORK_FIELD_NUMBER: _ClassVar[int]
    REGIONS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    play: int
    abilities: int
    markers: int
    table: int
    cities: int
    network: int
    regions: int
    total: int
    def __init__(self, play: _Optional[int] = ..., abilities: _Optional[int] = ..., markers: _Optional[int] = ..., table: _Optional[int] = ..., cities: _Optional[int] = ..., network: _Optional[int] = ..., regions: _Optional[int] = ..., total: _Optional[int] = ...) -> None: ...

class SeatState(_message.Message):
    __slots__ = ("supply", "stock", "desk", "points", "markers", "waiting_markers", "used_markers", "plate", "linked")
    SUPPLY_FIELD_NUMBER: _ClassVar[int]
    STOCK_FIELD_NUMBER: _ClassVar[int]
    DESK_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    MARKERS_FIELD_NUMBER: _ClassVar[int]
    WAITING_MARKERS_FIELD_NUMBER: _ClassVar[int]
    USED_MARKERS_FIELD_NUMBER: _ClassVar[int]
    PLATE_FIELD_NUMBER: _ClassVar[int]
    LINKED_FIELD_NUMBER: _ClassVar[int]
    supply: Pieces
    stock: Pieces
    desk: Desk
    points: int
    markers: _containers.RepeatedScalarFieldContainer[Marker]
    waiting_markers: _containers.RepeatedScalarFieldContainer[Marker]
    used_markers: _containers.RepeatedScalarFieldContainer[Marker]
    plate: int
    linked: bool
    def __init__(self, supply: _Optional[_Union[Pieces, _Mapping]] = ..., stock: _Optional[_Union[Pieces, _Mapping]] = ..., desk: _Optional[_Union[Desk, _Mapping]] = ..., points: _Optional[int] = ..., markers: _Optional[_Iterable[_Union[Marker, str]]] = ..., waiting_markers: _Optional[_Iterable[_Union[Marker, str]]] = ..., used_markers: _Optional[_Iterable[_Union[Marker, str]]] = ..., plate: _Optional[int] = ..., linked: bool = ...) -> None: ...

class AddedOffice(_message.Message):
    __slots__ = ("city", "owner", "shape")
    CITY_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    city: int
    owner: int
    shape: Shape
    def __init__(self, city: _Optional[int] = ..., owner: _Optional[int] = ..., shape: _Optional[_Union[Shape, str]] = ...) -> None: ...

class LiftedPiece(_message.Message):
    __slots__ = ("owner", "shape", "house")
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    HOUSE_FIELD_NUMBER: _ClassVar[int]
    owner: int
    shape: Shape
    house: int
    def __init__(self, owner: _Optional[int] = ..., shape: _Optional[_Union[Shape, str]] = ..., house: _Optional[int] = ...) -> None: ...

class Displacement(_message.Message):
    __slots__ = ("route", "owner", "shape", "down", "extras_left", "placed")
    ROUTE_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    DOWN_FIELD_NUMBER: _ClassVar[int]
    EXTRAS_LEFT_FIELD_NUMBER: _ClassVar[int]
    PLACED_FIELD_NUMBER: _ClassVar[int]
    route: int
    owner: int
    shape: Shape
    down: bool
    extras_left: int
    placed: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, route: _Optional[int] = ..., owner: _Optional[int] = ..., shape: _Optional[_Union[Shape, str]] = ..., down: bool = ..., extras_left: _Optional[int] = ..., placed: _Optional[_Iterable[int]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("phase", "to_act", "turn_seat", "round", "actions_left", "seats", "house_owners", "house_shapes", "office_owners", "office_shapes", "extra_offices", "green_offices", "city_controllers", "route_markers", "table_owners", "completed_cities", "bag", "pawn", "claimed_route", "shown_marker", "lifted", "move_kind", "pieces_left", "displacement", "placeable", "spent_permits", "free_move", "free_move_deferred", "bag_exhausted", "ending")
    PHASE_FIELD_NUMBER: _ClassVar[int]
    TO_ACT_FIELD_NUMBER: _ClassVar[int]
    TURN_SEAT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_LEFT_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_OWNERS_FIELD_NUMBER: _ClassVar[int]
    HOUSE_SHAPES_FIELD_NUMBER: _ClassVar[int]
    OFFICE_OWNERS_FIELD_NUMBER: _ClassVar[int]
    OFFICE_SHAPES_FIELD_NUMBER: _ClassVar[int]
    EXTRA_OFFICES_FIELD_NUMBER: _ClassVar[int]
    GREEN_OFFICES_FIELD_NUMBER: _ClassVar[int]
    CITY_CONTROLLERS_FIELD_NUMBER: _ClassVar[int]
    ROUTE_MARKERS_FIELD_NUMBER: _ClassVar[int]
    TABLE_OWNERS_FIELD_NUMBER: _ClassVar[int]
    COMPLETED_CITIES_FIELD_NUMBER: _ClassVar[int]
    BAG_FIELD_NUMBER: _ClassVar[int]
    PAWN_FIELD_NUMBER: _ClassVar[int]
    CLAIMED_ROUTE_FIELD_NUMBER: _ClassVar[int]
    SHOWN_MARKER_FIELD_NUMBER: _ClassVar[int]
    LIFTED_FIELD_NUMBER: _ClassVar[int]
    MOVE_KIND_FIELD_NUMBER: _ClassVar[int]
    PIECES_LEFT_FIELD_NUMBER: _ClassVar[int]
    DISPLACEMENT_FIELD_NUMBER: _ClassVar[int]
    PLACEABLE_FIELD_NUMBER: _ClassVar[int]
    SPENT_PERMITS_FIELD_NUMBER: _ClassVar[int]
    FREE_MOVE_FIELD_NUMBER: _ClassVar[int]
    FREE_MOVE_DEFERRED_FIELD_NUMBER: _ClassVar[int]
    BAG_EXHAUSTED_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    phase: Phase
    to_act: int
    turn_seat: int
    round: int
    actions_left: int
    seats: _containers.RepeatedCompositeFieldContainer[SeatState]
    house_owners: _containers.RepeatedScalarFieldContainer[int]
    house_shapes: _containers.RepeatedScalarFieldContainer[Shape]
    office_owners: _containers.RepeatedScalarFieldContainer[int]
    office_shapes: _containers.RepeatedScalarFieldContainer[Shape]
    extra_offices: _containers.RepeatedCompositeFieldContainer[AddedOffice]
    green_offices: _containers.RepeatedCompositeFieldContainer[AddedOffice]
    city_controllers: _containers.RepeatedScalarFieldContainer[int]
    route_markers: _containers.RepeatedScalarFieldContainer[Marker]
    table_owners: _containers.RepeatedScalarFieldContainer[int]
    completed_cities: int
    bag: int
    pawn: int
    claimed_route: int
    shown_marker: Marker
    lifted: _containers.RepeatedCompositeFieldContainer[LiftedPiece]
    move_kind: MoveKind
    pieces_left: int
    displacement: Displacement
    placeable: Pieces
    spent_permits: _containers.RepeatedScalarFieldContainer[int]
    free_move: bool
    free_move_deferred: bool
    bag_exhausted: bool
    ending: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, phase: _Optional[_Union[Phase, str]] = ..., to_act: _Optional[int] = ..., turn_seat: _Optional[int] = ..., round: _Optional[int] = ..., actions_left: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[SeatState, _Mapping]]] = ..., house_owners: _Optional[_Iterable[int]] = ..., house_shapes: _Optional[_Iterable[_Union[Shape, str]]] = ..., office_owners: _Optional[_Iterable[int]] = ..., office_shapes: _Optional[_Iterable[_Union[Shape, str]]] = ..., extra_offices: _Optional[_Iterable[_Union[AddedOffice, _Mapping]]] = ..., green_offices: _Optional[_Iterable[_Union[AddedOffice, _Mapping]]] = ..., city_controllers: _Optional[_Iterable[int]] = ..., route_markers: _Optional[_Iterable[_Union[Marker, str]]] = ..., table_owners: _Optional[_Iterable[int]] = ..., completed_cities: _Optional[int] = ..., bag: _Optional[int] = ..., pawn: _Optional[int] = ..., claimed_route: _Optional[int] = ..., shown_marker: _Optional[_Union[Marker, str]] = ..., lifted: _Optional[_Iterable[_Union[LiftedPiece, _Mapping]]] = ..., move_kind: _Optional[_Union[MoveKind, str]] = ..., pieces_left: _Optional[int] = ..., displacement: _Optional[_Union[Displacement, _Mapping]] = ..., placeable: _Optional[_Union[Pieces, _Mapping]] = ..., spent_permits: _Optional[_Iterable[int]] = ..., free_move: bool = ..., free_move_deferred: bool = ..., bag_exhausted: bool = ..., ending: _Optional[_Iterable[str]] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("scores", "ranks", "ending")
    SCORES_FIELD_NUMBER: _ClassVar[int]
    RANKS_FIELD_NUMBER: _ClassVar[int]
    ENDING_FIELD_NUMBER: _ClassVar[int]
    scores: _containers.RepeatedCompositeFieldContainer[Score]
    ranks: _containers.RepeatedScalarFieldContainer[int]
    ending: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, scores: _Optional[_Iterable[_Union[Score, _Mapping]]] = ..., ranks: _Optional[_Iterable[int]] = ..., ending: _Optional[_Iterable[str]] = ...) -> None: ...
