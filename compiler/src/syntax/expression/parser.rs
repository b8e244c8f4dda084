//! The grammar of an expression. It stops at the first mistake.

use super::lexer::{Kind, Token, token_at};
use super::{Argument, Expression, ExpressionKind, Link, Operator, mistakes};
use crate::base::limits::{EXPRESSION_BRACKETS, OPERATIONS};
use crate::base::text::composed;
use crate::base::{Code, Problem, Span};
use crate::syntax::string::Contents;
use crate::syntax::{Name, number, numeral};

/// Parses the expression inside the string at `literal`, which may be raw or hold escapes.
pub fn parse(file_text: &str, literal: Span) -> Result<Expression, Problem> {
    let contents = Contents::decode(file_text, literal)?;
    let (text, token) = (&*contents.text, token_at(&contents.text, 0));
    if token.kind == Kind::End {
        return Err(mistakes::empty(literal));
    }
    if let Some(problem) = numeral::range(Code::ExpressionSyntax, literal, text.trim()) {
        return Err(problem);
    }
    let mut parser = Parser { contents: &contents, text, literal, token, previous: token, depth: 0, operations: 0 };
    let expression = parser.expression().map_err(|problem| *problem)?;
    if parser.token.kind == Kind::End { Ok(expression) } else { Err(*parser.expected_operator()) }
}

/// The box keeps the frames of the recursion small.
type Parsed<T> = Result<T, Box<Problem>>;

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
}

impl Precedence {
    fn of(operator: Operator) -> Self {
        use Operator::*;
        match operator {
            Or => Self::Or,
            And => Self::And,
            Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual => Self::Comparison,
            Add | Subtract => Self::Sum,
            Multiply | Divide | Remainder => Self::Product,
        }
    }
}

/// A chain whose last operator has no right side yet.
struct OpenChain {
    first: Expression,
    links: Vec<Link>,
    operator: Operator,
    span: Span,
}

impl OpenChain {
    fn finish(mut self, operand: Expression) -> Expression {
        let span = self.first.span.to(operand.span);
        self.links.push(Link { operator: self.operator, span: self.span, operand });
        Expression { span, kind: ExpressionKind::Chain(Box::new(self.first), self.links) }
    }
}

struct Parser<'a> {
    contents: &'a Contents<'a>,
    text: &'a str,
    literal: Span,
    token: Token,
    previous: Token,
    depth: usize,
    operations: usize,
}

impl<'a> Parser<'a> {
    /// Only brackets recurse. Chains wait in a list, each binding more tightly than the one before it.
    fn expression(&mut self) -> Parsed<Expression> {
        let mut chains = Vec::new();
        loop {
            let operand = self.unary()?;
            let Kind::Operator(operator) = self.token.kind else {
                return Ok(chains.into_iter().rfold(operand, |last, chain: OpenChain| chain.finish(last)));
            };
            self.refuse_decrement_after()?;
            self.link(&mut chains, operand, operator)?;
        }
    }

    /// Takes an operator, and gives the operand before it to the chain that it belongs to.
    fn link(&mut self, chains: &mut Vec<OpenChain>, mut operand: Expression, operator: Operator) -> Parsed<()> {
        self.count_operation()?;
        let (precedence, span) = (Precedence::of(operator), self.bump());
        while let Some(tighter) = chains.pop_if(|chain| Precedence::of(chain.operator) > precedence) {
            operand = tighter.finish(operand);
        }
        match chains.last_mut().filter(|chain| Precedence::of(chain.operator) == precedence) {
            Some(_) if precedence == Precedence::Comparison => return Err(mistakes::chained_comparison(span)),
            Some(chain) => {
                chain.links.push(Link { operator: chain.operator, span: chain.span, operand });
                (chain.operator, chain.span) = (operator, span);
            }
            None => chains.push(OpenChain { first: operand, links: Vec::new(), operator, span }),
        }
        Ok(())
    }

    /// The two signs of `--`, if it comes next, and the token after them.
    fn decrement(&self) -> Option<(Span, Token)> {
        let signs = Token { end: self.token.start + 2, ..self.token };
        self.text[signs.start..].starts_with("--").then(|| (self.span_of(signs), token_at(self.text, signs.end)))
    }

    /// `--ammo` would be `ammo`, negated twice.
    fn refuse_decrement_before(&self) -> Parsed<()> {
        let Some((signs, name)) = self.decrement().filter(|(_, next)| next.kind == Kind::Name) else { return Ok(()) };
        Err(mistakes::assignment(signs, "--", self.text_of(name)))
    }

    /// `ammo--` is a mistake, but `ammo--1` subtracts a negative number.
    fn refuse_decrement_after(&self) -> Parsed<()> {
        match self.decrement().filter(|_| self.previous.kind == Kind::Name) {
            Some((signs, Token { kind: Kind::End | Kind::Close | Kind::Comma | Kind::Operator(_), .. })) => {
                Err(mistakes::assignment(signs, "--", self.text_of(self.previous)))
            }
            _ => Ok(()),
        }
    }

    fn unary(&mut self) -> Parsed<Expression> {
        self.refuse_decrement_before()?;
        let wrap = match self.token.kind {
            Kind::Not => ExpressionKind::Not,
            Kind::Operator(Operator::Subtract) if !self.at_negative_number() => ExpressionKind::Negate,
            _ => return self.operand().and_then(|base| self.members(base)),
        };
        self.count_operation()?;
        let start = self.descend()?;
        let operand = Box::new(self.unary()?);
        self.depth -= 1;
        Ok(self.since(start, wrap(operand)))
    }

    fn at_negative_number(&self) -> bool {
        let next = self.lookahead();
        self.written() == "-" && next.kind == Kind::Number && next.start == self.token.end
    }

    fn operand(&mut self) -> Parsed<Expression> {
        match self.token.kind {
            Kind::Open => self.bracketed(),
            Kind::Name if self.lookahead().kind == Kind::Open => self.call(),
            _ => self.leaf(),
        }
    }

    fn leaf(&mut self) -> Parsed<Expression> {
        self.count_operation()?;
        if self.token.kind == Kind::Operator(Operator::Subtract) {
            self.token = Token { start: self.token.start, ..self.lookahead() };
        }
        let (span, written) = (self.span(), self.written());
        let kind = match (self.token.kind, written) {
            (Kind::Name, "true") => ExpressionKind::Bool(true),
            (Kind::Name, "false") => ExpressionKind::Bool(false),
            (Kind::Name, _) => ExpressionKind::Name(composed(written)),
            (Kind::Text, _) => ExpressionKind::Text(written[1..written.len() - 1].into()),
            (Kind::Number, _) => ExpressionKind::Number(number::decode(written, span, Code::ExpressionSyntax)?),
            (Kind::Dot, _) => {
                let names = self.member_names()?;
                return Ok(self.since(span, ExpressionKind::Members(None, names)));
            }
            _ => return Err(self.expected_value()),
        };
        self.bump();
        Ok(Expression { span, kind })
    }

    fn members(&mut self, base: Expression) -> Parsed<Expression> {
        if self.token.kind != Kind::Dot {
            return Ok(base);
        }
        let names = self.member_names()?;
        Ok(self.since(base.span, ExpressionKind::Members(Some(Box::new(base)), names)))
    }

    fn member_names(&mut self) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        while self.token.kind == Kind::Dot {
            self.count_operation()?;
            let dot = self.bump();
            if self.token.kind != Kind::Name {
                return Err(mistakes::missing_member(dot));
            }
            names.push(self.name());
        }
        Ok(names)
    }

    /// The span takes in the brackets, so that the spans around it are balanced too.
    fn bracketed(&mut self) -> Parsed<Expression> {
        let opener = self.descend()?;
        let inner = self.expression()?;
        self.close(opener)?;
        Ok(self.since(opener, inner.kind))
    }

    fn call(&mut self) -> Parsed<Expression> {
        self.count_operation()?;
        let name = self.name();
        let opener = self.descend()?;
        let mut arguments = Vec::new();
        while !matches!(self.token.kind, Kind::Close | Kind::End) {
            let name = self.argument_name()?;
            arguments.push(Argument { name, value: self.expression()? });
            if self.token.kind != Kind::Comma {
                break;
            }
            self.bump();
        }
        self.close(opener)?;
        self.finish_call(name, arguments)
    }

    fn finish_call(&self, name: Name, arguments: Vec<Argument>) -> Parsed<Expression> {
        match arguments.windows(2).find(|pair| pair[0].name.is_some() != pair[1].name.is_some()) {
            Some(pair) => Err(mistakes::mixed_arguments(&pair[1])),
            None => Ok(self.since(name.span, ExpressionKind::Call(name, arguments))),
        }
    }

    fn argument_name(&mut self) -> Parsed<Option<Name>> {
        if self.token.kind != Kind::Name {
            return Ok(None);
        }
        let next = self.lookahead();
        match &self.text[next.start..next.end] {
            ":" => {
                let name = self.name();
                self.bump();
                Ok(Some(name))
            }
            "=" => Err(mistakes::equals_in_call(self.span_of(next))),
            _ => Ok(None),
        }
    }

    fn name(&mut self) -> Name {
        Name { text: composed(self.written()), span: self.bump() }
    }

    /// Takes an opening bracket or a unary operator.
    fn descend(&mut self) -> Parsed<Span> {
        self.depth += 1;
        if self.depth > EXPRESSION_BRACKETS { Err(mistakes::nested_too_deeply(self.span())) } else { Ok(self.bump()) }
    }

    fn close(&mut self, opener: Span) -> Parsed<()> {
        match self.token.kind {
            Kind::Close => {
                self.depth -= 1;
                self.bump();
                Ok(())
            }
            Kind::End => Err(mistakes::unclosed_bracket(opener)),
            _ => Err(self.expected_operator()),
        }
    }

    fn count_operation(&mut self) -> Parsed<()> {
        self.operations += 1;
        if self.operations > OPERATIONS { Err(mistakes::too_many_operations(self.literal)) } else { Ok(()) }
    }

    fn expected_value(&self) -> Box<Problem> {
        match self.token.kind {
            Kind::Unknown => mistakes::unknown_symbol(self.span(), self.written()),
            Kind::End => mistakes::ends_early(self.span_of(self.previous), self.text_of(self.previous)),
            _ => mistakes::expected_value(self.span(), self.written()),
        }
    }

    fn expected_operator(&self) -> Box<Problem> {
        let (before, after) = (self.previous, self.lookahead());
        let is_between_digits =
            (before.kind, after.kind) == (Kind::Number, Kind::Number) && before.end + 1 == after.start;
        match self.token.kind {
            Kind::Comma if is_between_digits => {
                let number = Token { end: after.end, ..before };
                numeral::comma_in_number(Code::ExpressionSyntax, self.span_of(number), self.text_of(number)).into()
            }
            Kind::Name if before.kind == Kind::Number && numeral::is_unit(self.written()) => {
                let number = Token { end: self.token.end, ..before };
                numeral::not_a_number(self.text_of(number), self.span_of(number), Code::ExpressionSyntax).into()
            }
            _ if self.text_of(before) == "if" => mistakes::conditional(self.span_of(before), "if .. else"),
            Kind::Name if self.written() == "if" => mistakes::conditional(self.span(), "if .. else"),
            Kind::Name if (self.written(), self.text_of(after)) == ("is", "not") => {
                mistakes::expected_operator(self.span().to(self.span_of(after)), "is not")
            }
            // Any other name would have taken the bracket as its call's.
            Kind::Open if before.kind == Kind::Name => mistakes::method(self.span_of(before), self.text_of(before)),
            Kind::Unknown => mistakes::unknown_symbol(self.span(), self.written()),
            _ => mistakes::expected_operator(self.span(), self.written()),
        }
    }

    fn bump(&mut self) -> Span {
        self.previous = self.token;
        self.token = self.lookahead();
        self.span_of(self.previous)
    }

    fn lookahead(&self) -> Token {
        token_at(self.text, self.token.end)
    }

    /// An expression from `start` to the last token taken.
    fn since(&self, start: Span, kind: ExpressionKind) -> Expression {
        Expression { span: start.to(self.span_of(self.previous)), kind }
    }

    fn span(&self) -> Span {
        self.span_of(self.token)
    }

    fn span_of(&self, token: Token) -> Span {
        self.contents.span(token.start..token.end)
    }

    fn written(&self) -> &'a str {
        self.text_of(self.token)
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.start..token.end]
    }
}
