"""Around the engine. Here are the public functions over any source; each subpackage is one further job."""
