//! A simulation of doors, containers, power, fuel, water and seats that draws nothing.
