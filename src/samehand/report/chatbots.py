"""What a flag says about chatbots. Measured with: python -m benchmarks.chatbots"""

AFTER_A_FLAG = (
    "samehand is not a chatbot detector, and a flag does not say who or what wrote a text. In tests, a chatbot's essay "
    "was flagged about as often as another person's. A writer's own text that a chatbot had polished mostly passed, "
    "but was sometimes flagged."
)
