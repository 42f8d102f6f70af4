//! The examples, played by scripts, as processes, and in real windows.

mod arena;
mod collect;
mod desktop;
mod gallery;
mod house;
mod manual;
mod menus;
mod options;
mod playground;
mod plugin;
mod process;
mod rewind;
mod viewer;
#[cfg(target_os = "linux")]
mod wayland;
