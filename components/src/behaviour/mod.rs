//! What objects do: hooks, events and closures, and the frame that runs them.

mod calls;
mod events;
mod frame;
mod handlers;
mod hooks;
mod routes;
mod tick_order;
mod ticker;

pub(crate) use calls::{Calls, Deferred, lend};
pub use events::{Destroyed, Event, Handler, on_event, on_fixed_tick, on_tick};
pub(crate) use frame::{Phase, check_dt};
pub use handlers::HandlerId;
pub(crate) use handlers::{Handlers, Origin};
pub(crate) use hooks::TypeHooks;
pub use hooks::{EndReason, Hooks, On, Restored};
pub(crate) use tick_order::TickOrder;
pub(crate) use ticker::{Ticker, ticker};
