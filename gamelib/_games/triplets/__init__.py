"""Triplets, published as *8* by Skillmill (Max Hareiter and Ute Leonhartsberger)."""
