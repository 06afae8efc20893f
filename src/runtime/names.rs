//! How the compiler names a definition of the runtime. A name that the runtime lacks fails the build.

macro_rules! routine {
    ($name:literal) => {
        $crate::runtime::looked_up!(
            &'static $crate::abi::Routine,
            $crate::runtime::interface().routine($name).expect(concat!(
                "the runtime has no routine '",
                $name,
                "'"
            ))
        )
    };
}

macro_rules! state {
    ($name:literal) => {
        $crate::runtime::looked_up!(
            &'static $crate::abi::State,
            $crate::runtime::interface().state($name).expect(concat!(
                "the runtime has no state word '",
                $name,
                "'"
            ))
        )
    };
}

macro_rules! constant {
    ($name:literal) => {
        $crate::runtime::looked_up!(
            i64,
            $crate::runtime::interface()
                .constant($name)
                .expect(concat!("the runtime has no constant '", $name, "'"))
                .value
        )
    };
}

pub(crate) use {constant, routine, state};
