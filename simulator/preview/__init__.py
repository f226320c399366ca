"""A page on which to click through a fight, with the shipped sheets and cards on the stand-in for Foundry."""
