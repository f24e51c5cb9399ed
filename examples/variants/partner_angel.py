from oddhand.games.angel import Angel


class PartnerAngel(Angel):
    """Angel for two pairs. Partners sit opposite, add up their points, and gain or lose credits together."""

    teams = 2
