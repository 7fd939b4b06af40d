//! Equations between types, over a union-find table of one unit's type variables.

use cranelift_entity::EntityRef;
use ena::unify::{InPlaceUnificationTable, NoError, UnifyKey, UnifyValue};
use itertools::Itertools;

use crate::class::{Class, DataUse};
use crate::tree::{Type, TypeId, TypeVariable, Types};

/// How many parts one walk over a type may visit. Types can double in size at each definition.
pub const TYPE_SIZE_LIMIT: u32 = 20_000;

pub struct Unifier {
    pub types: Types,
    /// How many generalisable `let`s enclose the current expression.
    pub level: u32,
    /// The type of an expression with an error. It equals every type, so one fault gives one message.
    pub poison: TypeId,
    /// The variables about which something was learnt, for whoever waits on them.
    pub touched: Vec<TypeVariable>,
    /// Some type has passed [`TYPE_SIZE_LIMIT`], and its remaining parts were taken for poison.
    pub is_exhausted: bool,
    steps: u32,
    table: InPlaceUnificationTable<Key>,
    /// The variable of key 0. Earlier ones are the generics of earlier units, and are always substituted away.
    first_variable: usize,
}

/// What is known of a variable that is not yet bound.
#[derive(Clone, Copy, Debug)]
pub struct Unknown {
    pub variable: TypeVariable,
    /// The outermost level that mentions it. Only a `let` outside that level may generalise it.
    pub level: u32,
    pub class: Class,
}

#[derive(Clone, Copy, Debug)]
pub enum Mismatch {
    Different,
    /// A type would have to contain itself.
    Infinite,
    OutsideClass(Class, TypeId),
    HoldsFunction(DataUse, TypeId),
}

impl Unifier {
    pub fn new(mut types: Types) -> Self {
        let first = types.new_variable();
        let poison = types.intern(Type::Variable(first));
        let mut table = InPlaceUnificationTable::new();
        table.new_key(State::Bound(poison));
        let first_variable = first.index();
        Self { types, level: 0, poison, touched: Vec::new(), is_exhausted: false, steps: 0, table, first_variable }
    }

    pub fn fresh(&mut self, class: Class) -> TypeId {
        self.table.new_key(State::Open { level: self.level, class });
        let variable = self.types.new_variable();
        self.types.intern(Type::Variable(variable))
    }

    /// Makes the two equal or, failing that, changes nothing.
    pub fn unify(&mut self, a: TypeId, b: TypeId) -> Result<(), Mismatch> {
        self.steps = 0;
        let snapshot = self.table.snapshot();
        let outcome = self.equate(a, b);
        match outcome {
            Ok(()) => self.table.commit(snapshot),
            Err(_) => self.table.rollback_to(snapshot),
        }
        outcome
    }

    pub fn could_unify(&mut self, a: TypeId, b: TypeId) -> bool {
        let snapshot = self.table.snapshot();
        let outcome = self.unify(a, b);
        self.table.rollback_to(snapshot);
        outcome.is_ok()
    }

    /// `ty` with its outermost constructor exposed.
    pub fn head(&mut self, ty: TypeId) -> TypeId {
        let Some(key) = self.key(ty) else { return ty };
        let root = self.table.find(key);
        match self.table.probe_value(root) {
            State::Bound(bound) => bound,
            State::Open { .. } if root == key => ty,
            State::Open { .. } => self.types.intern(Type::Variable(self.variable(root))),
        }
    }

    pub fn unknown(&mut self, ty: TypeId) -> Option<Unknown> {
        let root = self.table.find(self.key(ty)?);
        match self.table.probe_value(root) {
            State::Open { level, class } => Some(Unknown { variable: self.variable(root), level, class }),
            State::Bound(_) => None,
        }
    }

    pub fn is_poison(&mut self, ty: TypeId) -> bool {
        self.head(ty) == self.poison
    }

    /// `ty` with everything that is known filled in.
    pub fn resolve(&mut self, ty: TypeId) -> TypeId {
        self.steps = 0;
        self.fill_in(ty)
    }

    /// The unbound variables of `ty`, in order of appearance and with repeats.
    pub fn unknowns(&mut self, ty: TypeId) -> Vec<Unknown> {
        self.steps = 0;
        let mut found = Vec::new();
        self.collect_unknowns(ty, &mut found);
        found
    }

    /// Stops the current `let` from generalising any variable of `ty`.
    pub fn keep_monomorphic(&mut self, ty: TypeId) {
        for unknown in self.unknowns(ty) {
            self.update(unknown.variable, State::Open { level: self.level, class: Class::ANY });
        }
    }

    /// Gives up on the variables of `ty`, after an error that involves it.
    pub fn spoil(&mut self, ty: TypeId) {
        self.steps = 0;
        self.spoil_within(ty);
    }

    fn spoil_within(&mut self, ty: TypeId) {
        let mut unknowns = Vec::new();
        self.collect_unknowns(ty, &mut unknowns);
        for unknown in unknowns {
            self.update(unknown.variable, State::Bound(self.poison));
            self.touched.push(unknown.variable);
        }
    }

    fn equate(&mut self, a: TypeId, b: TypeId) -> Result<(), Mismatch> {
        let (a, b) = (self.step(a), self.step(b));
        if a == b {
            return Ok(());
        }
        if a == self.poison || b == self.poison {
            self.spoil_within(a);
            self.spoil_within(b);
            return Ok(());
        }
        match (self.unknown(a), self.unknown(b)) {
            (Some(left), Some(right)) => self.merge(left, right),
            (Some(unknown), None) => self.bind(unknown, b),
            (None, Some(unknown)) => self.bind(unknown, a),
            (None, None) => {
                let (a, b) = (self.types[a].clone(), self.types[b].clone());
                if !a.same_head(&b) {
                    return Err(Mismatch::Different);
                }
                a.children().zip(b.children()).try_for_each(|(a, b)| self.equate(a, b))
            }
        }
    }

    fn merge(&mut self, left: Unknown, right: Unknown) -> Result<(), Mismatch> {
        let class = left.class.meet(right.class).ok_or(Mismatch::Different)?;
        let key = self.key_of(left.variable);
        self.table.union(key, self.key_of(right.variable));
        let root = self.table.find(key);
        let root = self.variable(root);
        let changed = [left, right].into_iter().filter(|side| side.variable != root || side.class != class);
        self.touched.extend(changed.map(|side| side.variable));
        Ok(())
    }

    fn bind(&mut self, unknown: Unknown, ty: TypeId) -> Result<(), Mismatch> {
        if !unknown.class.admits(&self.types[ty]) {
            return Err(Mismatch::OutsideClass(unknown.class, ty));
        }
        let mut inner = Vec::new();
        self.collect_unknowns(ty, &mut inner);
        for Unknown { variable, .. } in inner {
            if variable == unknown.variable {
                return Err(Mismatch::Infinite);
            }
            self.update(variable, State::Open { level: unknown.level, class: Class::ANY });
        }
        if let Some(data_use) = unknown.class.data_use
            && !self.require_data(ty, data_use)
        {
            return Err(Mismatch::HoldsFunction(data_use, ty));
        }
        self.update(unknown.variable, State::Bound(ty));
        self.touched.push(unknown.variable);
        Ok(())
    }

    /// Whether `ty` is free of functions. Its variables must stay so.
    fn require_data(&mut self, ty: TypeId, data_use: DataUse) -> bool {
        let ty = self.step(ty);
        if let Some(Unknown { variable, level, .. }) = self.unknown(ty) {
            self.update(variable, State::Open { level, class: Class::data(data_use) });
        }
        !matches!(self.types[ty], Type::Function(..))
            && self.types.contents(ty).into_iter().all(|part| self.require_data(part, data_use))
    }

    /// Walks all of `ty`, through the fields of records and unions, only to hold it to the size limit.
    pub fn measure(&mut self, ty: TypeId) {
        self.steps = 0;
        let mut stack = vec![ty];
        while let Some(ty) = stack.pop() {
            let ty = self.step(ty);
            stack.extend(self.types.contents(ty));
        }
    }

    fn fill_in(&mut self, ty: TypeId) -> TypeId {
        let ty = self.step(ty);
        let outer = self.types[ty].clone();
        let parts = outer.children().map(|part| self.fill_in(part)).collect_vec();
        if outer.children().eq(parts.iter().copied()) {
            return ty;
        }
        let mut parts = parts.into_iter();
        self.types.map_children(ty, |_, old| parts.next().unwrap_or(old))
    }

    fn collect_unknowns(&mut self, ty: TypeId, found: &mut Vec<Unknown>) {
        let ty = self.step(ty);
        found.extend(self.unknown(ty));
        self.types[ty].clone().children().for_each(|part| self.collect_unknowns(part, found));
    }

    /// [`Self::head`] as one step of a walk.
    fn step(&mut self, ty: TypeId) -> TypeId {
        self.steps += 1;
        self.is_exhausted |= self.steps > TYPE_SIZE_LIMIT;
        if self.is_exhausted { self.poison } else { self.head(ty) }
    }

    fn update(&mut self, variable: TypeVariable, state: State) {
        self.table.union_value(self.key_of(variable), state);
    }

    fn key(&self, ty: TypeId) -> Option<Key> {
        match self.types[ty] {
            Type::Variable(variable) if variable.index() >= self.first_variable => Some(self.key_of(variable)),
            _ => None,
        }
    }

    fn key_of(&self, variable: TypeVariable) -> Key {
        Key((variable.index() - self.first_variable) as u32)
    }

    fn variable(&self, key: Key) -> TypeVariable {
        TypeVariable::new(self.first_variable + key.0 as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Key(u32);

#[derive(Clone, Copy, Debug)]
enum State {
    Open {
        level: u32,
        class: Class,
    },
    /// To poison, or to a type that is not a variable.
    Bound(TypeId),
}

impl UnifyKey for Key {
    type Value = State;

    fn index(&self) -> u32 {
        self.0
    }

    fn from_index(index: u32) -> Self {
        Self(index)
    }

    fn tag() -> &'static str {
        "type variable"
    }
}

impl UnifyValue for State {
    type Error = NoError;

    fn unify_values(a: &Self, b: &Self) -> Result<Self, NoError> {
        Ok(match (*a, *b) {
            (bound @ Self::Bound(_), _) | (_, bound @ Self::Bound(_)) => bound,
            (Self::Open { level, class }, Self::Open { level: other_level, class: other }) => Self::Open {
                level: level.min(other_level),
                class: class.meet(other).expect("classes are compared before they are merged"),
            },
        })
    }
}
