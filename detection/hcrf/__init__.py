"""Hidden conditional random fields over shot sequences (Shirahama, Grzegorzek and Uehara)."""
