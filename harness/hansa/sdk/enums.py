"""The protocol's enumerations under short names: `Verb.PLACE` equals `VERB_PLACE`."""

from enum import IntEnum
from typing import TYPE_CHECKING

from hansa.v1 import game_pb2


class _Named(IntEnum):
    if TYPE_CHECKING:
        # Or a type checker would rule out that these equal the messages' own values.
        def __eq__(self, other: object) -> bool: ...
        def __hash__(self) -> int: ...


class Shape(_Named):
    """The shape of a piece or of an office space."""

    NONE = game_pb2.SHAPE_UNSPECIFIED
    TRADER = game_pb2.SHAPE_TRADER
    MERCHANT = game_pb2.SHAPE_MERCHANT


class Ability(_Named):
    """A track of a seat's desk."""

    KEYS = game_pb2.ABILITY_KEYS
    ACTIONS = game_pb2.ABILITY_ACTIONS
    PRIVILEGE = game_pb2.ABILITY_PRIVILEGE
    BOOK = game_pb2.ABILITY_BOOK
    BAGS = game_pb2.ABILITY_BAGS


class Privilege(_Named):
    """The colour of a space. A later colour allows all earlier ones."""

    WHITE = game_pb2.PRIVILEGE_WHITE
    ORANGE = game_pb2.PRIVILEGE_ORANGE
    PINK = game_pb2.PRIVILEGE_PINK
    BLACK = game_pb2.PRIVILEGE_BLACK


class Marker(_Named):
    """A bonus marker."""

    NONE = game_pb2.MARKER_UNSPECIFIED
    EXTRA_OFFICE = game_pb2.MARKER_EXTRA_OFFICE
    SWAP = game_pb2.MARKER_SWAP
    ACTIONS_3 = game_pb2.MARKER_ACTIONS_3
    ACTIONS_4 = game_pb2.MARKER_ACTIONS_4
    UPGRADE = game_pb2.MARKER_UPGRADE
    REMOVE_3 = game_pb2.MARKER_REMOVE_3
    MOVE_3 = game_pb2.MARKER_MOVE_3


class Effect(_Named):
    """What a sea route's permanent marker does."""

    NONE = game_pb2.EFFECT_UNSPECIFIED
    MOVE_ANY_2 = game_pb2.EFFECT_MOVE_ANY_2
    UPGRADE_PRIVILEGE = game_pb2.EFFECT_UPGRADE_PRIVILEGE
    GREEN_OFFICE = game_pb2.EFFECT_GREEN_OFFICE
    PLACE_2_FROM_ROUTE = game_pb2.EFFECT_PLACE_2_FROM_ROUTE
    PLACE_2_IN_REGION = game_pb2.EFFECT_PLACE_2_IN_REGION


class Phase(_Named):
    """The kind of decision that is due."""

    PAWN_SETUP = game_pb2.PHASE_PAWN_SETUP
    TURN = game_pb2.PHASE_TURN
    MOVE = game_pb2.PHASE_MOVE
    DISPLACED = game_pb2.PHASE_DISPLACED
    REWARD = game_pb2.PHASE_REWARD
    UPGRADE = game_pb2.PHASE_UPGRADE
    SWAP = game_pb2.PHASE_SWAP
    REMOVE = game_pb2.PHASE_REMOVE
    MARKER = game_pb2.PHASE_MARKER
    PAWN = game_pb2.PHASE_PAWN
    EFFECT = game_pb2.PHASE_EFFECT
    OVER = game_pb2.PHASE_OVER


class Verb(_Named):
    """The first word of an action's text."""

    END = game_pb2.VERB_END
    DONE = game_pb2.VERB_DONE
    INCOME = game_pb2.VERB_INCOME
    PLACE = game_pb2.VERB_PLACE
    DISPLACE = game_pb2.VERB_DISPLACE
    LIFT = game_pb2.VERB_LIFT
    PUT = game_pb2.VERB_PUT
    CLAIM = game_pb2.VERB_CLAIM
    OFFICE = game_pb2.VERB_OFFICE
    EXTRA_OFFICE = game_pb2.VERB_EXTRA_OFFICE
    UPGRADE = game_pb2.VERB_UPGRADE
    TABLE = game_pb2.VERB_TABLE
    USE = game_pb2.VERB_USE
    SWAP = game_pb2.VERB_SWAP
    REMOVE = game_pb2.VERB_REMOVE
    MARKER = game_pb2.VERB_MARKER
    PAWN = game_pb2.VERB_PAWN
    STEP = game_pb2.VERB_STEP
    GREEN_OFFICE = game_pb2.VERB_GREEN_OFFICE
