//! Whether patterns cover every value of a type.
//!
//! The patterns are the rows of a matrix, which starts with one column. The first column's type is split into cases
//! that no pattern tells apart further. For each case, the rows that may match it have their first pattern replaced by
//! those of the case's fields, and must then cover those.
//!
//! `(true, _)` and `(false, true)` become two columns. For the case `false` of the first, only the row `true` is left,
//! which the case `false` of the second leaves empty. So they don't cover `(bool, bool)`.

use shader_ir::Scalar;

use crate::infer::Session;
use crate::infer::thir::{Expr, Kind, Pat};
use crate::infer::ty::{Head, Ty};
use crate::lang::LangItem;
use crate::parse::ast::{BinaryOp, Literal, UnaryOp};

/// How far into a type's fields to look. One that rustc has yet to refuse may hold itself.
const MAX_DEPTH: u32 = 4;

/// The first column is the last.
type Row<'p> = Vec<&'p Pat>;

/// Some of a type's values.
enum Case {
    /// A variant, which is 0 for a struct or a tuple.
    Variant(u32),
    Reference,
    Length(usize),
    /// This number, and those after it up to the next case.
    Number(i128),
    /// A float or a string that no literal is.
    Other,
}

pub struct Coverage<'s> {
    pub session: &'s mut Session,
}

impl Coverage<'_> {
    pub fn is_complete(&mut self, pats: &[&Pat], ty: &Ty) -> bool {
        self.covers(pats.iter().map(|pat| vec![*pat]).collect(), vec![ty.clone()])
    }

    fn covers<'p>(&mut self, rows: Vec<Row<'p>>, mut columns: Vec<Ty>) -> bool {
        if rows.is_empty() {
            return columns.iter().any(|ty| self.may_be_empty(ty, 0));
        }
        if rows.iter().any(|row| row.iter().all(|pat| matches!(pat, Pat::Wild))) {
            return true;
        }
        let ty = columns.pop().expect("a row without columns is all wildcards");
        let mut split = Vec::new();
        for mut row in rows {
            let first = row.pop().expect("each row has every column");
            alternatives(first, &mut |pat| split.push((pat, row.clone())));
        }
        if split.iter().all(|(pat, _)| matches!(pat, Pat::Wild)) {
            return self.covers(split.into_iter().map(|(_, rest)| rest).collect(), columns);
        }
        let Some(cases) = self.cases(&ty, &Vec::from_iter(split.iter().map(|(pat, _)| *pat))) else { return true };
        cases.into_iter().all(|(case, fields)| {
            let row =
                |(pat, rest): &(&'p Pat, Row<'p>)| Some([rest.clone(), in_case(pat, &case, fields.len())?].concat());
            self.covers(split.iter().filter_map(row).collect(), [&columns[..], &fields].concat())
        })
    }

    /// Each with the types of its fields. `None` if they are not known.
    fn cases(&mut self, ty: &Ty, pats: &[&Pat]) -> Option<Vec<(Case, Vec<Ty>)>> {
        let args = ty.args();
        Some(match ty {
            Ty::App(Head::Ref(_), _) => vec![(Case::Reference, args.to_vec())],
            Ty::App(Head::Tuple, _) => vec![(Case::Variant(0), args.to_vec())],
            Ty::App(Head::Vector, _) => vec![(Case::Variant(0), vec![args[0].clone(); ty.length()? as usize])],
            // The library's `Ordering` is both that of comparisons and that of atomics.
            _ if self.session.lang_of(ty) == Some(LangItem::Ordering) => return None,
            Ty::App(Head::Adt(id), _) => {
                let variants = 0..self.session.program.item(*id).variants().len() as u32;
                let fields =
                    |variant| Some(self.session.fields(*id, variant).ok()?.iter().map(|it| it.subst(args)).collect());
                variants.clone().map(Case::Variant).zip(variants.map(fields).collect::<Option<Vec<_>>>()?).collect()
            }
            Ty::App(head @ (Head::Array | Head::Slice), _) => {
                // No pattern looks further in from either end than its own length.
                let len = |pat: &&Pat| if let Pat::Slice(parts, _) = pat { parts.len() } else { 0 };
                let enough = 2 * pats.iter().map(len).max()? + 1;
                let most = if *head == Head::Array { enough.min(ty.length()? as usize) } else { enough };
                let least = if *head == Head::Array { most } else { 0 };
                (least..=most).map(|len| (Case::Length(len), vec![args[0].clone(); len])).collect()
            }
            Ty::Scalar(scalar) if scalar.is_float() || *scalar == Scalar::Str => vec![(Case::Other, Vec::new())],
            Ty::Scalar(scalar) => {
                numbers(*scalar, pats)?.into_iter().map(|it| (Case::Number(it), Vec::new())).collect()
            }
            _ => return None,
        })
    }

    /// Whether it may have no values, as `Infallible` has none.
    fn may_be_empty(&mut self, ty: &Ty, depth: u32) -> bool {
        match ty {
            _ if depth == MAX_DEPTH => false,
            Ty::Never | Ty::App(Head::Projection(_) | Head::Foreign(_), _) => true,
            Ty::App(Head::Tuple, parts) => parts.iter().any(|part| self.may_be_empty(part, depth + 1)),
            Ty::App(Head::Adt(_), _) => self.cases(ty, &[]).is_some_and(|cases| {
                cases.iter().all(|(_, fields)| fields.iter().any(|field| self.may_be_empty(field, depth + 1)))
            }),
            _ => false,
        }
    }
}

fn alternatives<'p>(pat: &'p Pat, visit: &mut impl FnMut(&'p Pat)) {
    match pat {
        Pat::Bind(_, _, inner) => alternatives(inner, visit),
        Pat::Or(cases) => cases.iter().for_each(|case| alternatives(case, visit)),
        _ => visit(pat),
    }
}

fn number(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        Kind::Literal(Literal::Int(number, _)) => (*number).try_into().ok(),
        Kind::Literal(Literal::Bool(value)) => Some((*value).into()),
        Kind::Literal(Literal::Char(value)) => Some(u32::from(*value).into()),
        Kind::Unary(UnaryOp::Neg, inner) => Some(-number(inner)?),
        _ => None,
    }
}

/// The least number of the type, and each at which some pattern starts or stops to match.
fn numbers(scalar: Scalar, pats: &[&Pat]) -> Option<Vec<i128>> {
    let (least, most) = match scalar {
        Scalar::Bool => (0, 1),
        Scalar::Char => (0, u32::from(char::MAX).into()),
        _ => (scalar.bits() <= 64).then(|| scalar.range())?,
    };
    let bounds = pats.iter().flat_map(|pat| if let Pat::Compare(bounds) = pat { &bounds[..] } else { &[] });
    let edges = bounds.filter_map(|(_, bound)| number(bound)).flat_map(|edge| [edge, edge.saturating_add(1)]);
    let exists =
        |it: &i128| (least..=most).contains(it) && (scalar != Scalar::Char || char::from_u32(*it as u32).is_some());
    Some(edges.chain([least]).filter(exists).collect())
}

/// The patterns for the fields of a case, if the pattern may match it.
fn in_case<'p>(pat: &'p Pat, case: &Case, fields: usize) -> Option<Row<'p>> {
    let mut row = vec![&Pat::Wild; fields];
    match (pat, case) {
        (Pat::Deref(inner), Case::Reference) => row[0] = inner,
        (Pat::Parts(own, parts), Case::Variant(variant)) if own == variant => {
            parts.iter().for_each(|(index, part)| row[*index as usize] = part)
        }
        (Pat::Slice(parts, None), Case::Length(len)) if parts.len() == *len => row = parts.iter().collect(),
        (Pat::Slice(parts, Some(rest)), Case::Length(len)) if parts.len() <= len + 1 => {
            let between = &row[..len + 1 - parts.len()];
            row = parts[..*rest].iter().chain(between.iter().copied()).chain(&parts[rest + 1..]).collect();
        }
        (Pat::Compare(bounds), Case::Number(value)) => {
            let holds = |(op, bound): &(BinaryOp, std::rc::Rc<Expr>)| {
                number(bound).is_none_or(|bound| match op {
                    BinaryOp::Ge => *value >= bound,
                    BinaryOp::Le => *value <= bound,
                    BinaryOp::Lt => *value < bound,
                    _ => *value == bound,
                })
            };
            return bounds.iter().all(holds).then_some(row);
        }
        (Pat::Compare(_), Case::Other) | (Pat::Parts(..) | Pat::Slice(..), _) => return None,
        // A constant may be any case.
        _ => {}
    }
    Some(row)
}
