"""What is known at a point of a proof, in layers: Subjects, KnownFacts, Reasoner, Context."""
