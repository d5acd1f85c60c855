"""The policy, prices, catalog and promotions: from their files to the value in force."""
