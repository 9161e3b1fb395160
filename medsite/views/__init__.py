"""The pages. Each view checks a role, reads a form, calls an action and renders."""
