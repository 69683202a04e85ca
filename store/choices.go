package store

// Chosen returns the model that lull last chose on a server, or "".
func (tx Choices) Chosen(server string) (model string) {
	tx.query(`SELECT model FROM chosen_models WHERE server = ?`, server).one(&model)
	return model
}

// Choose writes only if the model is another.
func (tx Choices) Choose(server, model string) {
	tx.exec(`INSERT INTO chosen_models (server, model) VALUES (?, ?) ON CONFLICT DO UPDATE SET model = excluded.model WHERE model != excluded.model`, server, model)
}
