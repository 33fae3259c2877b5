//! Actions as text, and back.

use crate::words::{one_of, quoted, suggestion};
use crate::{
    Action, ActionId, Board, CityId, Error, HouseId, Marker, Pieces, ProvinceId, RouteId, Shape,
    Verb, Word,
};

const MAX_TEXT_BYTES: usize = 1000;

impl Board {
    /// The text of the action with this id.
    pub fn action_text(&self, id: ActionId) -> Option<&str> {
        let write = || self.actions().iter().map(|(_, action)| self.write(action)).collect();
        self.texts.get_or_init(write).get(id.index()).map(String::as_str)
    }

    /// The id of the action with this text. Letter case, extra spaces and umlauts do not matter.
    pub fn action_id(&self, text: &str) -> Result<ActionId, Error> {
        let refuse = |why| Error::Notation(format!("{} is not an action. {why}", quoted(text)));
        if text.len() > MAX_TEXT_BYTES {
            return Err(refuse(format!("It is longer than {MAX_TEXT_BYTES} bytes.")));
        }
        let plain = normalised(text);
        let action = self.read(&plain.split_whitespace().collect::<Vec<_>>()).map_err(refuse)?;
        self.actions().id(action).ok_or_else(|| refuse(self.why_missing(action)))
    }

    /// A house as notation writes it: `Groningen-Emden:1`.
    pub fn house_name(&self, house: HouseId) -> String {
        format!("{}:{}", self.route(self.route_of(house)).name, self.place_of(house) + 1)
    }

    /// The city with this name, in any letter case.
    pub fn city_named(&self, name: &str) -> Option<CityId> {
        self.cities().find(|(_, city)| city.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    /// The route with this name, in any letter case.
    pub fn route_named(&self, name: &str) -> Option<RouteId> {
        self.routes().find(|(_, route)| route.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    fn write(&self, action: Action) -> String {
        let verb = action.verb();
        let at = |house| self.house_name(house);
        match action {
            Action::End | Action::Done => verb.to_string(),
            Action::Income(pieces) => format!("{verb} {pieces}"),
            Action::Place(shape, house) => format!("{verb} {} {}", shape.letter(), at(house)),
            Action::Displace(shape, house, pay) => {
                format!("{verb} {} {} pay {pay}", shape.letter(), at(house))
            }
            Action::Lift(house) | Action::Put(house) | Action::Remove(house) => {
                format!("{verb} {}", at(house))
            }
            Action::Claim(route) | Action::Marker(route) => {
                format!("{verb} {}", self.route(route).name)
            }
            Action::Office(city) => format!("{verb} {}", self.city(city).name),
            Action::ExtraOffice(city, shape) | Action::GreenOffice(city, shape) => {
                format!("{verb} {} {}", self.city(city).name, shape.letter())
            }
            Action::Upgrade(ability) => format!("{verb} {ability}"),
            Action::Table(colour) => format!("{verb} {colour}"),
            Action::Use(marker) => format!("{verb} {marker}"),
            Action::Swap(city, space) => format!("{verb} {}:{}", self.city(city).name, space + 1),
            Action::Pawn(province) | Action::Step(province) => {
                format!("{verb} {}", self.province(province).number)
            }
        }
    }

    fn read(&self, words: &[&str]) -> Result<Action, String> {
        let (first, rest) = words.split_first().unwrap_or((&"", &[]));
        let verb: Verb = read_word(first, "An action starts with")?;
        Ok(match (verb, rest) {
            (Verb::End, []) => Action::End,
            (Verb::Done, []) => Action::Done,
            (Verb::Income, [_, ..]) => Action::Income(read_pieces(rest)?),
            (Verb::Place, [s, house]) => Action::Place(read_shape(s)?, self.read_house(house)?),
            (Verb::Displace, [s, house, "pay", pay @ ..]) => {
                Action::Displace(read_shape(s)?, self.read_house(house)?, read_pieces(pay)?)
            }
            (Verb::Lift, [house]) => Action::Lift(self.read_house(house)?),
            (Verb::Put, [house]) => Action::Put(self.read_house(house)?),
            (Verb::Remove, [house]) => Action::Remove(self.read_house(house)?),
            (Verb::Claim, [route]) => Action::Claim(self.read_route(route)?),
            (Verb::Marker, [route]) => Action::Marker(self.read_route(route)?),
            (Verb::Office, [city]) => Action::Office(self.read_city(city)?),
            (Verb::ExtraOffice, [c, s]) => Action::ExtraOffice(self.read_city(c)?, read_shape(s)?),
            (Verb::GreenOffice, [c, s]) => Action::GreenOffice(self.read_city(c)?, read_shape(s)?),
            (Verb::Upgrade, [ability]) => Action::Upgrade(read_word(ability, "An ability is")?),
            (Verb::Table, [colour]) => Action::Table(read_word(colour, "A colour is")?),
            (Verb::Use, [marker]) => Action::Use(read_word(marker, "A marker is")?),
            (Verb::Swap, [space]) => {
                let (city, space) = read_position(space).ok_or_else(|| form(verb))?;
                Action::Swap(self.read_city(city)?, space)
            }
            (Verb::Pawn, [province]) => Action::Pawn(self.read_province(province)?),
            (Verb::Step, [province]) => Action::Step(self.read_province(province)?),
            _ => return Err(form(verb)),
        })
    }

    fn read_city(&self, name: &str) -> Result<CityId, String> {
        let names = self.cities().map(|(_, city)| &*city.name);
        self.city_named(name).ok_or_else(|| self.unknown("city", name, names))
    }

    fn read_route(&self, name: &str) -> Result<RouteId, String> {
        let names = self.routes().map(|(_, route)| &*route.name);
        self.route_named(name).ok_or_else(|| self.unknown("route", name, names))
    }

    fn read_house(&self, word: &str) -> Result<HouseId, String> {
        let (route, place) = read_position(word).ok_or("Write a house as ROUTE:PLACE, from 1.")?;
        let route = self.route(self.read_route(route)?);
        let house = route.houses.iter().nth(place.into());
        house.ok_or_else(|| format!("{} has houses 1 to {}.", route.name, route.houses.len()))
    }

    fn read_province(&self, word: &str) -> Result<ProvinceId, String> {
        let found = self.provinces().find(|(_, province)| word.parse() == Ok(province.number));
        found.map(|(id, _)| id).ok_or_else(|| self.unknown("province", word, []))
    }

    fn unknown<'a>(
        &self,
        what: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> String {
        format!("The board {} has no such {what}.{}", self.id(), suggestion(name, known))
    }

    /// Why a well-formed action has no id.
    fn why_missing(&self, action: Action) -> String {
        match action {
            Action::Income(_) => "An income is 1 to 26 traders, 1 to 4 merchants, or both.".into(),
            Action::Displace(..) => "A displacement costs one piece or two (D2).".into(),
            Action::Use(Marker::ExtraOffice) => {
                "That marker is used in a claim's reward, as \"extra-office CITY t\" (M6).".into()
            }
            Action::Swap(city, _) => {
                format!("{} has no space to the right of that one.", self.city(city).name)
            }
            Action::GreenOffice(city, _) => format!("{} is not green.", self.city(city).name),
            _ => format!("The board {} has no such space.", self.id()),
        }
    }
}

/// Lower case, umlauts spelt out, and no spaces beside a colon or hyphen.
fn normalised(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for sign in text.chars().flat_map(char::to_lowercase) {
        match sign {
            'ä' => plain.push_str("ae"),
            'ö' => plain.push_str("oe"),
            'ü' => plain.push_str("ue"),
            // The dots of a decomposed umlaut.
            '\u{308}' => plain.push('e'),
            ':' | '-' => {
                plain.truncate(plain.trim_end().len());
                plain.push(sign);
            }
            _ if sign.is_whitespace() && plain.ends_with([':', '-']) => {}
            _ => plain.push(sign),
        }
    }
    plain
}

fn read_word<W: Word>(word: &str, lead: &str) -> Result<W, String> {
    let names = || W::ALL.iter().map(|word| word.name());
    W::from_name(word)
        .ok_or_else(|| format!("{lead} {}.{}", one_of(names()), suggestion(word, names())))
}

fn read_shape(word: &str) -> Result<Shape, String> {
    let shape = Shape::BOTH.into_iter().find(|shape| shape.letter() == word);
    shape.ok_or_else(|| "A shape is t (trader) or m (merchant).".into())
}

fn read_count(digits: &str) -> Option<u8> {
    digits.parse().ok().filter(|_| digits.bytes().all(|sign| sign.is_ascii_digit()))
}

/// `name:3` gives the name and 2.
fn read_position(word: &str) -> Option<(&str, u8)> {
    let (name, number) = word.split_once(':')?;
    Some((name, read_count(number)?.checked_sub(1)?))
}

fn read_pieces(words: &[&str]) -> Result<Pieces, String> {
    let text = words.concat();
    let read = || {
        let (traders, rest) = text.split_once('t').unwrap_or(("0", &text));
        let merchants = if rest.is_empty() { "0" } else { rest.strip_suffix('m')? };
        Some(Pieces::new(read_count(traders)?, read_count(merchants)?))
    };
    read().ok_or_else(|| "Write pieces as counts, traders first: 3t, 2t1m or 1m.".into())
}

fn form(verb: Verb) -> String {
    let rest = match verb {
        Verb::End | Verb::Done => "",
        Verb::Income => " 2t1m",
        Verb::Place => " t ROUTE:1",
        Verb::Displace => " t ROUTE:1 pay 1t",
        Verb::Lift | Verb::Put | Verb::Remove => " ROUTE:1",
        Verb::Claim | Verb::Marker => " ROUTE",
        Verb::Office => " CITY",
        Verb::ExtraOffice | Verb::GreenOffice => " CITY t",
        Verb::Upgrade => " ABILITY",
        Verb::Table => " COLOUR",
        Verb::Use => " MARKER",
        Verb::Swap => " CITY:1",
        Verb::Pawn | Verb::Step => " PROVINCE",
    };
    format!("Write it like \"{verb}{rest}\".")
}
