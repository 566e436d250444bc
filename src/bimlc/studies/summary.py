"""x"""


def summarise(p):
    return ""
