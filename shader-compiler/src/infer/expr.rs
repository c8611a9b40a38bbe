//! Expressions. A hint is the type that the context would like; only a coercion holds an expression to it.

use shader_ir::{MessageKind, Scalar};

use super::Infer;
use super::coerce::{Alike, dereferenced};
use super::lookup::Named;
use super::table::Unknown;
use super::thir::{Expr, Kind};
use super::ty::*;
use crate::diagnostic::{Error, Result, Span};
use crate::map::Namespace;
use crate::parse::ast::{self, ExprKind, Literal, Mutability, Name, Usage};

type Fields = Vec<(Name, Ty)>;

impl Infer<'_> {
    pub(super) fn expr(&mut self, expr: &ast::Expr, hint: Option<&Ty>) -> Result<Expr> {
        let checked = self.unmarked_expr(expr, hint)?;
        self.body.diverges |= matches!(self.table.shallow(&checked.ty), Ty::Never);
        Ok(checked)
    }

    fn unmarked_expr(&mut self, expr: &ast::Expr, hint: Option<&Ty>) -> Result<Expr> {
        let span = expr.span;
        let (kind, ty) = match &expr.kind {
            ExprKind::Literal(literal) => (Kind::Literal(literal.clone()), self.literal_type(literal, hint)),
            ExprKind::Local(local) => (Kind::Local(*local), self.body.locals[local.0 as usize].clone()),
            ExprKind::Path(path) => return self.path_expr(path),
            ExprKind::Unary(op, operand) => return self.unary(*op, operand, hint, span),
            ExprKind::Binary(op, left, right) => return self.binary(*op, left, right, span),
            ExprKind::Assign(op, place, value) => return self.assign(*op, place, value, span),
            ExprKind::Cast(value, ty) => return self.cast(value, ty, span),
            ExprKind::Index(base, index) => return self.index(base, index, span),
            ExprKind::Call(callee, arguments) => return self.call(callee, arguments, hint, span),
            ExprKind::Method(receiver, segment, arguments, scope) => {
                return self.method_call(receiver, (segment, *scope), arguments, hint);
            }
            ExprKind::Closure(closure) => return self.closure(closure, hint, span),
            ExprKind::Field(base, name) => return self.field(base, name, span),
            ExprKind::Struct(path, fields, base) => return self.struct_expr(path, fields, base.as_deref(), hint),
            ExprKind::Deref(pointer) => {
                let pointer = self.expr(pointer, None)?;
                let ty = self.known(&pointer.ty, span)?;
                let error = Error::rust(span, format!("a shader can't dereference `{}`", self.show(&ty)));
                (Kind::Deref(Box::new(pointer)), self.deref_type(&ty, span)?.ok_or(error)?)
            }
            ExprKind::Borrow(mutability, place) => {
                // Only a value made on the spot can be what the hint asks for. Any other may need a coercion.
                let is_made = matches!(place.kind, ExprKind::Array(_) | ExprKind::Repeat(..) | ExprKind::Closure(_));
                let hint = hint.and_then(|hint| self.table.shallow(hint).pointee().cloned()).filter(|_| is_made);
                let place = self.expr(place, hint.as_ref())?;
                let ty = place.ty.clone().reference(*mutability);
                (Kind::Borrow(*mutability, Box::new(place)), ty)
            }
            ExprKind::Tuple(parts) => {
                let hints = self.hinted_parts(hint, &[Head::Tuple]);
                let part = |(index, part)| match hints.get(index).filter(|hint| self.invites_coercion(hint)) {
                    Some(hint) => self.coerced(part, hint),
                    None => self.expr(part, hints.get(index)),
                };
                let parts = parts.iter().enumerate().map(part).collect::<Result<Vec<_>>>()?;
                let ty = Ty::App(Head::Tuple, parts.iter().map(|part| part.ty.clone()).collect());
                (Kind::Sequence(parts), ty)
            }
            ExprKind::Array(elements) => {
                let mut alike = Alike { ty: self.hinted_element(hint), values: Vec::new() };
                for element in elements {
                    let value = self.expr(element, Some(&alike.ty))?;
                    self.add_alike(&mut alike, value)?;
                }
                (Kind::Sequence(alike.values), Ty::app(Head::Array, [alike.ty, Ty::Number(elements.len() as i128)]))
            }
            ExprKind::Repeat(value, len) => {
                let element = self.hinted_element(hint);
                let value = self.coerced(value, &element)?;
                (Kind::Repeat(Box::new(value)), Ty::app(Head::Array, [element, self.written_type(len)?]))
            }
            ExprKind::Report(format, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| self.expr(argument, None)).collect::<Result<Vec<_>>>()?;
                for (index, _) in format.slots.iter().filter(|(_, usage)| *usage == Usage::Count) {
                    self.table.unify(&arguments[*index].ty, &Ty::USIZE);
                }
                let ty = if format.kind == MessageKind::Panic { Ty::Never } else { Ty::unit() };
                (Kind::Report(format.clone(), arguments), ty)
            }
            ExprKind::Refuse(message) => (Kind::Refuse(message.clone()), Ty::Never),
            _ => return self.control(expr, hint),
        };
        Ok(kind.of(ty, span))
    }

    fn literal_type(&mut self, literal: &Literal, hint: Option<&Ty>) -> Ty {
        match (literal, hint.and_then(|hint| self.table.shallow(hint).scalar())) {
            (Literal::Int(_, Some(scalar)) | Literal::Float(_, Some(scalar)), _) => Ty::Scalar(*scalar),
            (Literal::Int(..), Some(scalar)) if scalar.is_int() => Ty::Scalar(scalar),
            (Literal::Float(..), Some(scalar @ (Scalar::F32 | Scalar::F64))) => Ty::Scalar(scalar),
            (Literal::Int(..), _) => self.table.fresh(Unknown::Int),
            (Literal::Float(..), _) => self.table.fresh(Unknown::Float),
            (Literal::Bool(_), _) => Ty::BOOL,
            (Literal::Char(_), _) => Ty::Scalar(Scalar::Char),
            (Literal::Str(_), _) => Ty::Scalar(Scalar::Str).reference(Mutability::Shared),
        }
    }

    fn hinted_parts(&self, hint: Option<&Ty>, heads: &[Head]) -> Args {
        match hint.map(|hint| self.table.shallow(hint)) {
            Some(Ty::App(head, args)) if heads.contains(head) => args.clone(),
            _ => Args::default(),
        }
    }

    fn hinted_element(&mut self, hint: Option<&Ty>) -> Ty {
        self.hinted_parts(hint, &[Head::Array, Head::Slice]).first().cloned().unwrap_or_else(|| self.fresh())
    }

    fn field(&mut self, base: &ast::Expr, name: &Name, span: Span) -> Result<Expr> {
        let base = self.expr(base, None)?;
        let mut steps = Vec::new();
        let mut next = Some(base.ty.clone());
        let mut found = None;
        while let Some(ty) = next.filter(|_| steps.len() < 32) {
            let ty = self.known(&ty, span)?;
            steps.push(ty.clone());
            // A private field gives way to one behind `Deref`. If there is none, rustc explains.
            if let Some((index, field)) = self.field_named(&ty, name, span)? {
                found = Some((steps.len(), index, field));
                if self.sees_field(&ty, index) {
                    break;
                }
            }
            next = self.deref_type(&ty, span)?;
        }
        let lacks = || Error::rust(span, format!("a shader has no field `{name}` on `{}`", self.show(&base.ty)));
        let missing = || self.foreign_error(&base.ty, span).unwrap_or_else(lacks);
        let (depth, index, field) = found.ok_or_else(missing)?;
        Ok(Kind::Field(Box::new(dereferenced(base, &steps[..depth])), index).of(field, span))
    }

    fn sees_field(&self, ty: &Ty, index: u32) -> bool {
        let Some(Head::Adt(id)) = ty.head() else { return true };
        let item = self.session.program.item(id);
        self.session.program.can_see(self.owner, item.variants()[0].fields[index as usize].reach)
    }

    fn field_named(&mut self, ty: &Ty, name: &str, span: Span) -> Result<Option<(u32, Ty)>> {
        let Ty::App(Head::Adt(id), args) = ty else {
            let fields = (0..).zip(self.fields_of(ty, 0, span)?);
            return Ok(fields.into_iter().find(|(_, (known, _))| **known == *name).map(|(index, (_, ty))| (index, ty)));
        };
        let item = self.session.program.item(*id);
        let fields = item.adt().filter(|adt| !adt.is_enum).map_or(&[][..], |adt| &adt.variants[0].fields);
        let Some(index) = fields.iter().position(|field| *field.name == *name) else { return Ok(None) };
        let field = self.session.fields(*id, 0)?[index].subst(args);
        Ok(Some((index as u32, self.normalize(&field, span)?)))
    }

    /// The type and the variant that a struct expression or a pattern names, with its fields.
    pub(super) fn variant_named(&mut self, path: &ast::Path, space: Namespace) -> Result<(Ty, u32, Fields)> {
        let Named::Variant(ty, variant) = self.named(path, space)? else {
            return Err(Error::rust(path.span, "expected a struct or a variant"));
        };
        let fields = self.fields_of(&ty, variant, path.span)?;
        Ok((ty, variant, fields))
    }

    fn struct_expr(
        &mut self,
        path: &ast::Path,
        written: &[(Name, ast::Expr)],
        base: Option<&ast::Expr>,
        hint: Option<&Ty>,
    ) -> Result<Expr> {
        let (ty, variant, declared) = self.variant_named(path, Namespace::Type)?;
        if let Some(hint) = hint.filter(|hint| self.table.unknown(hint).is_none()) {
            self.table.unify(&ty, hint);
        }
        let mut fields = Vec::new();
        for (name, value) in written {
            let (index, field) = field_among(&declared, name, value.span)?;
            fields.push((index, self.coerced(value, field)?));
        }
        if base.is_none() && fields.len() != declared.len() {
            return Err(Error::rust(path.span, "some fields are missing"));
        }
        let base = base.map(|base| self.coerced(base, &ty).map(Box::new)).transpose()?;
        Ok(Kind::Construct(variant, fields, base).of(ty, path.span))
    }
}

pub(super) fn field_among<'f>(fields: &'f [(Name, Ty)], name: &Name, span: Span) -> Result<(u32, &'f Ty)> {
    let index = fields.iter().position(|(known, _)| known == name);
    let index = index.ok_or_else(|| Error::rust(span, format!("there is no field `{name}`")))?;
    Ok((index as u32, &fields[index].1))
}
