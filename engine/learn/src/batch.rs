//! Many games that step together. A finished game is dealt anew at once.

use hansa_core::{Action, ActionId, Deal, Rng, Rules, Score, Stage, State, MAX_SEATS};
use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::{reward, Layout};

/// Fewer games than this take less time than waking a thread for them.
const GAMES_FOR_A_THREAD: usize = 192;

/// One place in the batch. Its own generator keeps its deals apart from the number of threads.
struct Table {
    state: State,
    rng: Rng,
    scores: [Score; MAX_SEATS],
    /// Of the game that the last step finished.
    ended: Option<Box<State>>,
}

impl Table {
    fn deal(rules: &Rules, mut rng: Rng) -> Table {
        let state = State::new(rules, &Deal::shuffled(rules.edition(), &mut rng));
        Table { state, rng, scores: Default::default(), ended: None }
    }

    fn step(&mut self, rules: &Rules, action: ActionId) {
        // Only claims and markers change a score, and scoring costs more than all the rest.
        let quiet =
            matches!(self.state.stage(), Stage::Turn | Stage::Displaced(_) | Stage::Move(_))
                && !matches!(rules.board().actions().get(action), Some(Action::Claim(_)));
        self.state.apply(rules, action).expect("the whole step was checked");
        self.ended = None;
        if self.state.is_over() {
            *self =
                Table { ended: Some(self.state.into()), ..Table::deal(rules, self.rng.clone()) };
        } else if !quiet {
            self.scores = self.state.scores(rules);
        }
    }
}

/// Room for the large results of a step: a row for each game.
pub struct Arrays<'a> {
    /// Rows of [`Layout::size`].
    pub observations: &'a mut [u8],
    /// Rows of [`Layout::action_count`].
    pub masks: &'a mut [u8],
}

/// Games under one set of rules.
pub struct Batch {
    layout: Layout,
    tables: Vec<Table>,
    /// The threads beside the caller's. They are kept, since a new one is slow to reach a core.
    helpers: Option<ThreadPool>,
    /// For `sample` alone, so that sampling changes no deal.
    dice: Rng,
}

impl Batch {
    /// Deals `games` games, at least one. The seed decides all their deals, later ones too.
    pub fn new(layout: Layout, games: usize, seed: u64, threads: usize) -> Batch {
        let (mut seeds, games) = (Rng::new(seed), games.max(1));
        let deal = |_| Table::deal(layout.rules(), Rng::new(seeds.bits()));
        let tables = (0..games).map(deal).collect();
        let helpers = threads.min(games / GAMES_FOR_A_THREAD).saturating_sub(1);
        let pool = || ThreadPoolBuilder::new().num_threads(helpers).build().ok();
        Batch { layout, tables, helpers: (helpers > 0).then(pool).flatten(), dice: seeds }
    }

    /// How its arrays are laid out.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Each game's position.
    pub fn states(&self) -> impl ExactSizeIterator<Item = &State> {
        self.tables.iter().map(|table| &table.state)
    }

    /// Plays a legal action in each game, if any are given, and writes what the seats to act see.
    pub fn step(&mut self, actions: Option<&[ActionId]>, arrays: Arrays) {
        let threads = 1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads);
        let (layout, share) = (&self.layout, self.tables.len().div_ceil(threads));
        let (size, action_count) = (layout.size(), layout.action_count());
        let work =
            |first: usize, tables: &mut [Table], observations: &mut [u8], masks: &mut [u8]| {
                let rows = observations.chunks_mut(size).zip(masks.chunks_mut(action_count));
                for (at, (table, (observation, mask))) in tables.iter_mut().zip(rows).enumerate() {
                    if let Some(actions) = actions {
                        table.step(layout.rules(), actions[first + at]);
                    }
                    let viewer = table.state.to_act().expect("a finished game was dealt anew");
                    observation.fill(0);
                    mask.fill(0);
                    layout.observe(&table.state, &table.scores, viewer, observation);
                    layout.mask(&table.state, mask);
                }
            };
        let Some(helpers) = &self.helpers else {
            return work(0, &mut self.tables, arrays.observations, arrays.masks);
        };
        let observations = arrays.observations.chunks_mut(share * size);
        let masks = arrays.masks.chunks_mut(share * action_count);
        let shares = self.tables.chunks_mut(share).zip(observations.zip(masks)).enumerate();
        helpers.in_place_scope(|scope| {
            for (at, (tables, (observations, masks))) in shares.rev() {
                if at == 0 {
                    work(0, tables, observations, masks);
                } else {
                    scope.spawn(move |_| work(at * share, tables, observations, masks));
                }
            }
        });
    }

    /// A legal action for each game: any as likely as another, or else the playout policy's.
    pub fn sample(&mut self, uniform: bool) -> impl Iterator<Item = ActionId> + '_ {
        let (rules, dice) = (self.layout.rules(), &mut self.dice);
        self.tables.iter().flat_map(move |table| {
            let legal = table.state.legal(rules);
            match uniform {
                true => legal.nth(dice.below(legal.len())),
                false => table.state.playout_action(rules, &legal, dice),
            }
        })
    }

    /// Whether the last step finished each game.
    pub fn finished(&self) -> impl Iterator<Item = bool> + '_ {
        self.tables.iter().map(|table| table.ended.is_some())
    }

    /// By game and seat: the total score and the reward, in the game that the last step was played in.
    pub fn outcomes(&self) -> impl Iterator<Item = (u16, f32)> + '_ {
        let rules = self.layout.rules();
        self.tables.iter().flat_map(move |table| {
            let scores = table.ended.as_ref().map_or(table.scores, |state| state.scores(rules));
            let ranks = table.ended.as_ref().map(|state| state.ranks(rules));
            let seats = rules.seat_count();
            (0..seats).map(move |seat| {
                (scores[seat].total(), ranks.map_or(0.0, |ranks| reward(&ranks[..seats], seat)))
            })
        })
    }
}
