"""The ways into a world: thin adapters over `World.call`."""
