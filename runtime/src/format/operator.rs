//! The operators that instructions name.

named_tags! {
    /// An operation on one value.
    Unary {
        Copy = "Copy",
        Not = "Not",
        Widen = "Widen",
        Truncate = "Truncate",
        NegateInt = "NegateInt",
        NegateFloat = "NegateFloat",
        NegateVector = "NegateVector",
        AbsInt = "AbsInt",
        AbsFloat = "AbsFloat",
        X = "X",
        Y = "Y",
        Z = "Z",
        Length2 = "Length2",
        Length3 = "Length3",

        // Version 2.

        SquareRoot = "SquareRoot",
        /// An `Int` from a `Float`.
        Sign = "Sign",
        Normalize2 = "Normalize2",
        Normalize3 = "Normalize3",
    }

    /// An operation on two values.
    Binary {
        /// For every type but floats and vectors.
        Same = "Same",
        EqualFloat = "EqualFloat",
        EqualVec2 = "EqualVec2",
        EqualVec3 = "EqualVec3",
        LessInt = "LessInt",
        LessFloat = "LessFloat",
        AtMostInt = "AtMostInt",
        AtMostFloat = "AtMostFloat",
        AddInt = "AddInt",
        AddFloat = "AddFloat",
        AddVector = "AddVector",
        SubtractInt = "SubtractInt",
        SubtractFloat = "SubtractFloat",
        SubtractVector = "SubtractVector",
        MultiplyInt = "MultiplyInt",
        MultiplyFloat = "MultiplyFloat",
        /// A vector times a float.
        MultiplyVector = "MultiplyVector",
        DivideFloat = "DivideFloat",
        DivideVector = "DivideVector",
        RemainderInt = "RemainderInt",
        RemainderFloat = "RemainderFloat",
        MinInt = "MinInt",
        MinFloat = "MinFloat",
        MaxInt = "MaxInt",
        MaxFloat = "MaxFloat",
        /// A `Vec2` from two floats.
        Join = "Join",
        /// A `Vec3` from a `Vec2` and a float.
        Extend = "Extend",

        // Version 2.

        Dot2 = "Dot2",
        Dot3 = "Dot3",
    }

    /// An operation on two floats or two vectors, and a float.
    Ternary {
        Lerp = "Lerp",
        MoveTowards1 = "MoveTowards1",
        MoveTowards2 = "MoveTowards2",
        MoveTowards3 = "MoveTowards3",
    }
}
