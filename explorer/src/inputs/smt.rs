//! Terms in SMT-LIB, with Java's arithmetic. Integers are bit-vectors, and `float` and `double` are IEEE 754.

use std::collections::BTreeSet;

use racewit_trace::exploration::{Operator, Relation, Sort, Test};

use super::terms::{Node, TermId, Terms};

/// The name of a term.
pub fn name(id: TermId) -> String {
    format!("t{}", id.0)
}

/// The name of the bit-vector that holds an input's bits.
pub fn bits_name(input: TermId) -> String {
    format!("in{}", input.0)
}

pub fn width(sort: Sort) -> u32 {
    if matches!(sort, Sort::Long | Sort::Double) { 64 } else { 32 }
}

/// A number as a bit-vector as wide as the type.
pub fn number(sort: Sort, value: i64) -> String {
    if width(sort) == 64 { format!("#x{value:016x}") } else { format!("#x{:08x}", value as i32) }
}

/// That a signed bit-vector lies in an inclusive range.
pub fn within(sort: Sort, value: &str, low: i64, high: i64) -> String {
    format!("(and (bvsge {value} {}) (bvsle {value} {}))", number(sort, low), number(sort, high))
}

/// Some terms with all that they are made of, operands first.
pub fn closure(terms: &Terms, roots: &[TermId]) -> BTreeSet<TermId> {
    let (mut all, mut pending) = (BTreeSet::new(), roots.to_vec());
    while let Some(id) = pending.pop() {
        if all.insert(id) {
            pending.extend(terms.node(id).operands());
        }
    }
    all
}

/// The commands that give a term its [`name`].
pub fn define(terms: &Terms, id: TermId) -> String {
    let sort = terms.sort(id);
    let (declaration, body) = match terms.node(id) {
        Node::Input(..) => {
            (format!("(declare-const {} (_ BitVec {}))", bits_name(id), width(sort)), from_bits(sort, bits_name(id)))
        }
        Node::Constant(_, bits) => (String::new(), from_bits(sort, number(sort, *bits))),
        Node::Apply(operator, operands) => {
            let [a, b] = [operands[0], operands[operands.len() - 1]];
            let (from, distance) = (terms.sort(a), terms.sort(b));
            let body = match from.is_floating() {
                true => floating(*operator, from, &name(a), &name(b)),
                false => integral(*operator, from, &name(a), &name(b), distance),
            };
            (String::new(), body)
        }
        Node::Holds(term, test, outcome) => (String::new(), condition(terms.sort(*term), &name(*term), test, *outcome)),
    };
    let sort = match sort {
        Sort::Boolean => "Bool".to_owned(),
        Sort::Float | Sort::Double => format!("(_ FloatingPoint {})", precision(sort)),
        _ => format!("(_ BitVec {})", width(sort)),
    };
    format!("{declaration}(define-fun {} () {sort} {body})\n", name(id))
}

fn precision(sort: Sort) -> &'static str {
    if sort == Sort::Float { "8 24" } else { "11 53" }
}

fn from_bits(sort: Sort, bits: String) -> String {
    if sort.is_floating() { format!("((_ to_fp {}) {bits})", precision(sort)) } else { bits }
}

fn sign(less: String, equal: String) -> String {
    format!("(ite {less} #xffffffff (ite {equal} #x00000000 #x00000001))")
}

fn integral(operator: Operator, sort: Sort, a: &str, b: &str, b_sort: Sort) -> String {
    let (width, zero) = (width(sort), number(sort, 0));
    let call = |function: &str| format!("({function} {a} {b})");
    // Only the low five or six bits of a distance count.
    let widened = if b_sort == sort { b.to_owned() } else { format!("((_ zero_extend 32) {b})") };
    let masked = |distance: &str| format!("(bvand {distance} {})", number(sort, i64::from(width) - 1));
    let (distance, rest) = (masked(&widened), masked(&format!("(bvneg {widened})")));
    match operator {
        Operator::Add => call("bvadd"),
        Operator::Sub => call("bvsub"),
        Operator::Mul => call("bvmul"),
        Operator::Div => call("bvsdiv"),
        Operator::Rem => call("bvsrem"),
        Operator::And => call("bvand"),
        Operator::Or => call("bvor"),
        Operator::Xor => call("bvxor"),
        Operator::FloorMod => call("bvsmod"),
        Operator::FloorDiv => {
            let (quotient, one) = (call("bvsdiv"), number(sort, 1));
            format!("(ite (= {} {}) {quotient} (bvsub {quotient} {one}))", call("bvsrem"), call("bvsmod"))
        }
        Operator::Neg => format!("(bvneg {a})"),
        Operator::Abs => format!("(ite (bvslt {a} {zero}) (bvneg {a}) {a})"),
        Operator::Min => format!("(ite {} {a} {b})", call("bvsle")),
        Operator::Max => format!("(ite {} {a} {b})", call("bvsge")),
        Operator::Shl => format!("(bvshl {a} {distance})"),
        Operator::Shr => format!("(bvashr {a} {distance})"),
        Operator::Ushr => format!("(bvlshr {a} {distance})"),
        Operator::RotateLeft => format!("(bvor (bvshl {a} {distance}) (bvlshr {a} {rest}))"),
        Operator::RotateRight => format!("(bvor (bvlshr {a} {distance}) (bvshl {a} {rest}))"),
        Operator::Compare { .. } => sign(call("bvslt"), call("=")),
        Operator::Signum => sign(format!("(bvslt {a} {zero})"), format!("(= {a} {zero})")),
        Operator::BitCount => {
            let bits = (0..width).map(|bit| format!(" ((_ zero_extend 31) ((_ extract {bit} {bit}) {a}))"));
            format!("(bvadd{})", bits.collect::<String>())
        }
        Operator::Convert(to) => match to {
            Sort::Boolean => format!("((_ zero_extend 31) ((_ extract 0 0) {a}))"),
            Sort::Byte => format!("((_ sign_extend 24) ((_ extract 7 0) {a}))"),
            Sort::Char => format!("((_ zero_extend 16) ((_ extract 15 0) {a}))"),
            Sort::Short => format!("((_ sign_extend 16) ((_ extract 15 0) {a}))"),
            Sort::Int => format!("((_ extract 31 0) {a})"),
            Sort::Long => format!("((_ sign_extend {}) {a})", 64 - width),
            Sort::Float | Sort::Double => format!("((_ to_fp {}) RNE {a})", precision(to)),
        },
    }
}

/// The agent applies no other operator to a `float` or a `double`.
fn floating(operator: Operator, sort: Sort, a: &str, b: &str) -> String {
    match operator {
        Operator::Add => format!("(fp.add RNE {a} {b})"),
        Operator::Sub => format!("(fp.sub RNE {a} {b})"),
        Operator::Mul => format!("(fp.mul RNE {a} {b})"),
        Operator::Div => format!("(fp.div RNE {a} {b})"),
        Operator::Neg => format!("(fp.neg {a})"),
        Operator::Abs => format!("(fp.abs {a})"),
        Operator::Compare { unordered } => {
            let ordered = sign(format!("(fp.lt {a} {b})"), format!("(fp.eq {a} {b})"));
            format!("(ite (or (fp.isNaN {a}) (fp.isNaN {b})) {} {ordered})", number(Sort::Int, unordered.into()))
        }
        Operator::Convert(to) if to.is_floating() => format!("((_ to_fp {}) RNE {a})", precision(to)),
        // Java saturates, and makes 0 of NaN, where SMT-LIB leaves the result open.
        Operator::Convert(to) => {
            let least = i64::MIN >> (64 - width(to));
            let [zero, low, high] = [0, least, !least].map(|value| number(to, value));
            let bound = format!("((_ to_fp {}) RNE {low})", precision(sort));
            let exact = format!("((_ fp.to_sbv {}) RTZ {a})", width(to));
            let in_range =
                format!("(ite (fp.leq {a} {bound}) {low} (ite (fp.geq {a} (fp.neg {bound})) {high} {exact}))");
            format!("(ite (fp.isNaN {a}) {zero} {in_range})")
        }
        _ => a.to_owned(),
    }
}

fn condition(sort: Sort, term: &str, test: &Test, outcome: u32) -> String {
    let is = |value: i64| format!("(= {term} {})", number(sort, value));
    let is_any = |keys: &[i32]| format!("(or false {})", keys.iter().map(|&key| is(key.into())).collect::<String>());
    match test {
        Test::Compare(relation, right) => {
            let function = match relation {
                Relation::Eq => "=",
                Relation::Ne => "distinct",
                Relation::Lt => "bvslt",
                Relation::Ge => "bvsge",
                Relation::Gt => "bvsgt",
                Relation::Le => "bvsle",
            };
            format!("(= ({function} {term} {}) {})", name(TermId(*right)), outcome == 1)
        }
        Test::Switch(groups) => match groups.get(outcome as usize) {
            Some(keys) => is_any(keys),
            None => format!("(not {})", is_any(&groups.concat())),
        },
        Test::Index(_) => is(outcome.into()),
        Test::Within(low, high) => within(sort, term, (*low).into(), (*high).into()),
        Test::NonZero => format!("(not {})", is(0)),
    }
}
