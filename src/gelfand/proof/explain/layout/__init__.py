"""From a proof to what is written on the blackboard."""
