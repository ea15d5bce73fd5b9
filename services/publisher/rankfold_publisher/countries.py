"""Countries, which results write with two letters or with three."""

import re

# ISO and Olympic codes whose first two letters are not the country's two-letter code.
_IRREGULAR = {
    "AUT": "AT",
    "BIH": "BA",
    "BLR": "BY",
    "BUL": "BG",
    "CHI": "CL",
    "CHL": "CL",
    "CHN": "CN",
    "CRO": "HR",
    "DEN": "DK",
    "DNK": "DK",
    "EST": "EE",
    "GER": "DE",
    "IRL": "IE",
    "ISR": "IL",
    "KAZ": "KZ",
    "KOR": "KR",
    "LAT": "LV",
    "MEX": "MX",
    "MLT": "MT",
    "MNE": "ME",
    "NED": "NL",
    "POL": "PL",
    "POR": "PT",
    "PRT": "PT",
    "SLO": "SI",
    "SRB": "RS",
    "SUI": "CH",
    "SVK": "SK",
    "SVN": "SI",
    "SWE": "SE",
    "TPE": "TW",
    "TUR": "TR",
    "AND": "AD",
    "ARM": "AM",
    "GRE": "GR",
    "JAP": "JP",
    "MAC": "MO",
    "MAS": "MY",
    "RSA": "ZA",
    "UKR": "UA",
}


def two_letters(country: str | None) -> str | None:
    """BE and BEL give BE. None for what is no code."""
    code = (country or "").upper()
    return _IRREGULAR.get(code, code[:2]) if re.fullmatch("[A-Z]{2,3}", code) else None
