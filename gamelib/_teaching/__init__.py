"""What a class needs: exercises that check themselves, drawings, hand-outs and marks."""
