//! The nodes of a parsed text, and their types.
//!
//! libclang answers a question that does not suit a node with an invalid node or a negative number.
//! So a call is sound whenever the node's unit is live, which `'unit` ensures.

use super::string::take_string;
use clang_sys::*;
use std::ffi::c_uint;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::ptr;

/// A declaration or a macro's definition.
#[derive(Clone, Copy)]
pub struct Cursor<'unit>(CXCursor, PhantomData<&'unit ()>);

/// A type, as it was written.
#[derive(Clone, Copy)]
pub struct ClangType<'unit>(CXType, PhantomData<&'unit ()>);

/// A place in the whole text. For what a macro made, it is where the macro was used.
#[derive(Debug, Clone, Copy)]
pub struct Position {
    pub line: u32,
    pub column: u32,
    pub offset: usize,
}

/// The value of a constant.
#[derive(Debug, Clone, Copy)]
pub enum Value {
    Integer(i128),
    Float(f64),
}

/// NaN is equal to itself, and 0 is not equal to -0.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Integer(own), Self::Integer(other)) => own == other,
            (Self::Float(own), Self::Float(other)) => own.total_cmp(other).is_eq(),
            _ => false,
        }
    }
}

/// Methods that each ask libclang one thing. A row is `name: function -> answer = conversion;`.
macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident: $function:ident -> $answer:ty = $convert:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(self) -> $answer {
            // SAFETY: the node's unit is live.
            ($convert)(unsafe { $function(self.0) })
        }
    )*};
}

fn cursor<'unit>(raw: CXCursor) -> Cursor<'unit> {
    Cursor(raw, PhantomData)
}

fn clang_type<'unit>(raw: CXType) -> ClangType<'unit> {
    ClangType(raw, PhantomData)
}

fn is_true(answer: c_uint) -> bool {
    answer != 0
}

fn unless_negative(answer: i64) -> Option<u64> {
    u64::try_from(answer).ok()
}

impl<'unit> Cursor<'unit> {
    /// # Safety
    /// `raw` is of a unit that lives for `'unit`.
    pub(super) unsafe fn new(raw: CXCursor) -> Self {
        cursor(raw)
    }

    questions! {
        declared_type: clang_getCursorType -> ClangType<'unit> = clang_type;
        /// What a `typedef` stands for.
        underlying_type: clang_getTypedefDeclUnderlyingType -> ClangType<'unit> = clang_type;
        /// What holds an enum's values.
        integer_type: clang_getEnumDeclIntegerType -> ClangType<'unit> = clang_type;
        /// Where there is none, the answer is no [definition](Self::is_definition).
        definition: clang_getCursorDefinition -> Self = cursor;
        first_declaration: clang_getCanonicalCursor -> Self = cursor;
        is_definition: clang_isCursorDefinition -> bool = is_true;
        is_macro_with_parameters: clang_Cursor_isMacroFunctionLike -> bool = is_true;
        is_bit_field: clang_Cursor_isBitField -> bool = is_true;
        field_offset_in_bits: clang_Cursor_getOffsetOfField -> Option<u64> = unless_negative;
        signed_enum_value: clang_getEnumConstantDeclValue -> i128 = i128::from;
        unsigned_enum_value: clang_getEnumConstantDeclUnsignedValue -> i128 = i128::from;
    }

    pub fn kind(self) -> CXCursorKind {
        self.0.kind
    }

    pub fn name(self) -> String {
        // SAFETY: the unit is live.
        let name = unsafe { clang_getCursorSpelling(self.0) };
        // SAFETY: libclang has just returned it.
        unsafe { take_string(name) }
    }

    pub fn children(self) -> Vec<Self> {
        extern "C" fn add(child: CXCursor, _: CXCursor, list: CXClientData) -> CXChildVisitResult {
            // SAFETY: `list` is the vector below, which nothing else uses meanwhile.
            unsafe { &mut *list.cast::<Vec<CXCursor>>() }.push(child);
            CXChildVisit_Continue
        }
        let mut list: Vec<CXCursor> = Vec::new();
        // SAFETY: the unit is live, and `add` takes this vector.
        unsafe { clang_visitChildren(self.0, add, (&raw mut list).cast()) };
        list.into_iter().map(cursor).collect()
    }

    /// A function's parameter.
    pub fn parameter(self, index: usize) -> Self {
        // SAFETY: the unit is live.
        cursor(unsafe { clang_Cursor_getArgument(self.0, index as c_uint) })
    }

    /// Where its name is.
    pub fn position(self) -> Position {
        self.file_and_position().1
    }

    pub(super) fn file(self) -> CXFile {
        self.file_and_position().0
    }

    fn file_and_position(self) -> (CXFile, Position) {
        // SAFETY: the unit is live.
        self.locate(unsafe { clang_getCursorLocation(self.0) })
    }

    /// The bytes of the text that it covers.
    pub fn span(self) -> std::ops::Range<usize> {
        // SAFETY: the unit is live.
        let extent = unsafe { clang_getCursorExtent(self.0) };
        // SAFETY: the unit is live.
        let start = self.locate(unsafe { clang_getRangeStart(extent) }).1;
        // SAFETY: the unit is live.
        let end = self.locate(unsafe { clang_getRangeEnd(extent) }).1;
        start.offset..end.offset
    }

    fn locate(self, location: CXSourceLocation) -> (CXFile, Position) {
        let mut file = ptr::null_mut();
        let [mut line, mut column, mut offset]: [c_uint; 3] = [0; 3];
        // SAFETY: the location is of this cursor's unit, and the rest is writable.
        unsafe {
            clang_getExpansionLocation(location, &mut file, &mut line, &mut column, &mut offset);
        }
        let position = Position {
            line,
            column,
            offset: offset as usize,
        };
        (file, position)
    }

    /// The declaration with its attributes, with macros expanded and with no body.
    pub fn printed(self) -> String {
        // SAFETY: the unit is live.
        let policy = unsafe { clang_getCursorPrintingPolicy(self.0) };
        // SAFETY: the policy is live or null.
        unsafe { clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1) };
        // SAFETY: the unit is live, and the policy is live or null.
        let text = unsafe { clang_getCursorPrettyPrinted(self.0, policy) };
        // SAFETY: the policy is not used again.
        unsafe { clang_PrintingPolicy_dispose(policy) };
        // SAFETY: libclang has just returned it.
        unsafe { take_string(text) }
    }

    /// A variable's first value, if that is a number.
    pub fn value(self) -> Option<Value> {
        // SAFETY: the unit is live.
        let result = unsafe { clang_Cursor_Evaluate(self.0) };
        if result.is_null() {
            return None;
        }
        // SAFETY: the result is live.
        let kind = unsafe { clang_EvalResult_getKind(result) };
        let value = if kind == CXEval_Float {
            // SAFETY: the result is live.
            Some(Value::Float(unsafe {
                clang_EvalResult_getAsDouble(result)
            }))
        } else if kind != CXEval_Int {
            None
        // SAFETY: the result is live.
        } else if is_true(unsafe { clang_EvalResult_isUnsignedInt(result) }) {
            // SAFETY: the result is live.
            let value = unsafe { clang_EvalResult_getAsUnsigned(result) };
            Some(Value::Integer(value.into()))
        } else {
            // SAFETY: the result is live.
            let value = unsafe { clang_EvalResult_getAsLongLong(result) };
            Some(Value::Integer(value.into()))
        };
        // SAFETY: it is not used again.
        unsafe { clang_EvalResult_dispose(result) };
        value
    }
}

impl PartialEq for Cursor<'_> {
    fn eq(&self, other: &Self) -> bool {
        // SAFETY: their units are live.
        is_true(unsafe { clang_equalCursors(self.0, other.0) })
    }
}

impl Eq for Cursor<'_> {}

impl Hash for Cursor<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // SAFETY: the unit is live.
        unsafe { clang_hashCursor(self.0) }.hash(state);
    }
}

impl<'unit> ClangType<'unit> {
    questions! {
        /// The same without `typedef`s, at any depth.
        canonical: clang_getCanonicalType -> Self = clang_type;
        /// That of a struct, union, enum or `typedef`.
        declaration: clang_getTypeDeclaration -> Cursor<'unit> = cursor;
        /// The type behind a keyword or a scope, as in `struct Body`.
        named: clang_Type_getNamedType -> Self = clang_type;
        pointee: clang_getPointeeType -> Self = clang_type;
        /// That of an array or a vector.
        element: clang_getElementType -> Self = clang_type;
        /// That of an array or a vector.
        length: clang_getNumElements -> Option<u64> = unless_negative;
        /// What an atomic holds.
        value_type: clang_Type_getValueType -> Self = clang_type;
        result: clang_getResultType -> Self = clang_type;
        is_const: clang_isConstQualifiedType -> bool = is_true;
        is_restrict: clang_isRestrictQualifiedType -> bool = is_true;
        is_volatile: clang_isVolatileQualifiedType -> bool = is_true;
        size: clang_Type_getSizeOf -> Option<u64> = unless_negative;
        alignment: clang_Type_getAlignOf -> Option<u64> = unless_negative;
    }

    pub fn kind(self) -> CXTypeKind {
        self.0.kind
    }

    pub fn spelling(self) -> String {
        // SAFETY: the unit is live.
        let spelling = unsafe { clang_getTypeSpelling(self.0) };
        // SAFETY: libclang has just returned it.
        unsafe { take_string(spelling) }
    }

    /// The types of a function's parameters, with arrays turned into pointers.
    pub fn parameters(self) -> Vec<Self> {
        // SAFETY: the unit is live.
        let count = unsafe { clang_getNumArgTypes(self.0) };
        // SAFETY: the unit is live.
        let parameter = |index| clang_type(unsafe { clang_getArgType(self.0, index as c_uint) });
        (0..count).map(parameter).collect()
    }

    /// The fields of a struct or union, those without a name too.
    pub fn fields(self) -> Vec<Cursor<'unit>> {
        extern "C" fn add(field: CXCursor, list: CXClientData) -> CXVisitorResult {
            // SAFETY: `list` is the vector below, which nothing else uses meanwhile.
            unsafe { &mut *list.cast::<Vec<CXCursor>>() }.push(field);
            CXVisit_Continue
        }
        let mut list: Vec<CXCursor> = Vec::new();
        // SAFETY: the unit is live, and `add` takes this vector.
        unsafe { clang_Type_visitFields(self.0, add, (&raw mut list).cast()) };
        list.into_iter().map(cursor).collect()
    }
}
