//! The derive macros of playhouse-components.
