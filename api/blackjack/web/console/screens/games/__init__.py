"""The Games screen: rules and limits, their house edge and their versions, and the pause of all play."""
