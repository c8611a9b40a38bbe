//! Unknown types, and unification.

use rustc_hash::FxHashMap;
use shader_ir::Scalar;

use super::ty::Ty;

/// What is known of a type that is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unknown {
    Any,
    /// That of an integer literal.
    Int,
    /// That of a float literal.
    Float,
}

#[derive(Default)]
pub struct Table {
    vars: Vec<(Unknown, Option<Ty>)>,
    /// What projections have been found to stand for. Without this, each adapter in a chain would double the work.
    projections: FxHashMap<Ty, Ty>,
    /// What has been learned, in order.
    trail: Vec<Learned>,
}

enum Learned {
    Var(u32),
    Projection(Ty),
}

impl Table {
    pub fn fresh(&mut self, kind: Unknown) -> Ty {
        self.vars.push((kind, None));
        Ty::Var(self.vars.len() as u32 - 1)
    }

    /// Grows whenever something is learned. [`Self::undo`] goes back to it.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn undo(&mut self, mark: usize) {
        for learned in self.trail.drain(mark..) {
            match learned {
                Learned::Var(var) => self.vars[var as usize].1 = None,
                Learned::Projection(projection) => _ = self.projections.remove(&projection),
            }
        }
    }

    pub fn projection(&self, projection: &Ty) -> Option<Ty> {
        self.projections.get(projection).cloned()
    }

    /// They hold only for one set of assumed bounds.
    pub fn forget_projections(&mut self) {
        self.projections.clear();
    }

    pub fn note_projection(&mut self, projection: Ty, ty: Ty) {
        self.projections.insert(projection.clone(), ty);
        self.trail.push(Learned::Projection(projection));
    }

    /// Resolves the outermost level.
    pub fn shallow<'t>(&'t self, mut ty: &'t Ty) -> &'t Ty {
        while let Ty::Var(var) = ty
            && let Some(bound) = &self.vars[*var as usize].1
        {
            ty = bound;
        }
        ty
    }

    pub fn resolve(&self, ty: &Ty) -> Ty {
        match self.shallow(ty) {
            Ty::App(head, args) if !args.is_empty() => {
                Ty::App(*head, args.iter().map(|arg| self.resolve(arg)).collect())
            }
            other => other.clone(),
        }
    }

    pub fn unknown(&self, ty: &Ty) -> Option<Unknown> {
        if let Ty::Var(var) = self.shallow(ty) { Some(self.vars[*var as usize].0) } else { None }
    }

    /// Whether it is a scalar, or will be one.
    pub fn is_scalar(&self, ty: &Ty) -> bool {
        matches!(self.shallow(ty), Ty::Scalar(_)) || matches!(self.unknown(ty), Some(Unknown::Int | Unknown::Float))
    }

    /// Makes two types one, or changes nothing.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        let mark = self.mark();
        let unified = self.unify_parts(a, b);
        if !unified {
            self.undo(mark);
        }
        unified
    }

    pub fn unify_all(&mut self, a: &[Ty], b: &[Ty]) -> bool {
        let mark = self.mark();
        let unified = a.len() == b.len() && a.iter().zip(b).all(|(a, b)| self.unify_parts(a, b));
        if !unified {
            self.undo(mark);
        }
        unified
    }

    fn unify_parts(&mut self, a: &Ty, b: &Ty) -> bool {
        match (self.shallow(a).clone(), self.shallow(b).clone()) {
            (Ty::Var(a), Ty::Var(b)) if a == b => true,
            // The newer unknown is bound to the older, which keeps chains short.
            (Ty::Var(a), Ty::Var(b)) => {
                self.bind(a.max(b), Ty::Var(a.min(b))) || self.bind(a.min(b), Ty::Var(a.max(b)))
            }
            (Ty::Var(var), ty) | (ty, Ty::Var(var)) => !self.occurs(var, &ty) && self.bind(var, ty),
            (a, b) if a.is_mask() && b.is_mask() => self.unify_all(&a.args()[..2], &b.args()[..2]),
            (Ty::App(a, a_args), Ty::App(b, b_args)) => a == b && self.unify_all(&a_args, &b_args),
            (a, b) => a == b,
        }
    }

    fn occurs(&self, var: u32, ty: &Ty) -> bool {
        match self.shallow(ty) {
            Ty::Var(other) => *other == var,
            other => other.args().iter().any(|arg| self.occurs(var, arg)),
        }
    }

    fn bind(&mut self, var: u32, ty: Ty) -> bool {
        let fits = match (self.vars[var as usize].0, &ty) {
            (Unknown::Any, _) => true,
            (kind, Ty::Var(other)) => kind == self.vars[*other as usize].0,
            (Unknown::Int, Ty::Scalar(scalar)) => scalar.is_int(),
            (Unknown::Float, Ty::Scalar(scalar)) => matches!(scalar, Scalar::F32 | Scalar::F64),
            _ => false,
        };
        if fits {
            self.vars[var as usize].1 = Some(ty);
            self.trail.push(Learned::Var(var));
        }
        fits
    }

    /// Gives `ty` to every unknown of a kind.
    pub fn default_to(&mut self, kind: Unknown, ty: &Ty) {
        for var in 0..self.vars.len() {
            if self.vars[var].0 == kind && self.vars[var].1.is_none() {
                self.bind(var as u32, ty.clone());
            }
        }
    }
}
