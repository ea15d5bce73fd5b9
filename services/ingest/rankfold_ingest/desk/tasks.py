"""The form of every command."""

from typing import Any, get_args

from rankfold import commands
from rankfold.events import EventClass
from rankfold_ingest.desk.forms import Field, Task
from rankfold_ingest.desk.topics import rating_lists, winners

CLASSES = {name: name for name in get_args(EventClass)}
PUBLISHING = {"change": "On every change", "nightly": "Every night", "manual": "By hand, after a preview"}

_AS_IT_IS = {"": "As it is"}
_WHO = "A name, PIN, handle or id."
_SLUG = "Small letters, digits and dashes; it stands in addresses."
_RULEBOOK = Field("rulebook", "Rulebook", "rulebook")
_SINCE = Field(
    "since", "In force from", "date", "Leave it empty to compute all history anew under these rules."
)


def _player(name: str, label: str) -> Field:
    return Field(name, label, "player", _WHO, required=True)


def _winner_after_the_swap(given: dict[str, Any]) -> dict[str, Any]:
    """The form names the winner by the colour that they have now, the command by the one they will have."""
    if given.get("swap_colours") and given.get("winner") in ("black", "white"):
        return given | {"winner": "white" if given["winner"] == "black" else "black"}
    return given


def _one_rank(given: dict[str, Any]) -> dict[str, Any]:
    ranks = {given.pop("player", ""): given.pop("rank")}
    return given | {"ranks": ranks}


_RESULTS = {
    "withdraw": Task(
        commands.Withdraw,
        "Withdraw",
        "submissions",
        "Its results leave the lists. It stays in the trail, where this can be undone.",
        about=("submission",),
    ),
    "correct": Task(
        commands.Correct,
        "Correct",
        "events",
        "Change one game. Every later rating is computed again.",
        (
            Field("winner", "Winner", "choice", choices=winners),
            Field("handicap", "Handicap stones", "number", "0 to 9. Leave it empty to keep it."),
            Field(
                "forfeit", "Played", "choice", choices=_AS_IT_IS | {"false": "Yes", "true": "No: a forfeit"}
            ),
            Field("swap_colours", "The colours were the other way round", "tick"),
        ),
        ("event", "game"),
        _winner_after_the_swap,
    ),
    "void": Task(
        commands.Void, "Void", "events", "The game counts for neither player.", about=("event", "game")
    ),
    "amend": Task(
        commands.Amend,
        "Amend",
        "events",
        "What is left empty stays as it is.",
        (
            Field("name", "Name"),
            Field("date", "First day", "date"),
            Field("event_class", "Class", "choice", choices=_AS_IT_IS | CLASSES),
            Field("board", "Board size", "number"),
        ),
        ("event",),
    ),
    "rank": Task(
        commands.Amend,
        "Change the rank",
        "events",
        "The rank that this player declared at this event.",
        (Field("rank", "Rank", hint="Such as 5k, 2d or 1p.", required=True),),
        ("event", "player"),
        _one_rank,
    ),
    "settle": Task(
        commands.Settle,
        "Settle",
        "review",
        "Two files seem to hold one tournament. Say which is to be believed.",
        (
            Field(
                "keep",
                "What counts",
                "choice",
                choices={
                    "counted": "The file that counts now",
                    "held": "The file that is held",
                    "both": "Both: they are different events",
                },
            ),
        ),
        ("event",),
    ),
}

_PEOPLE = {
    "merge": Task(
        commands.Merge,
        "Merge",
        "review",
        "Two players are one person. All results go to the one who stays, and both names lead there.",
        (_player("keep", "Who stays"), _player("absorb", "Who is merged into them")),
    ),
    "apart": Task(
        commands.TellApart,
        "Different people",
        "review",
        "These two will not be suggested as duplicates again.",
        (_player("player", "One"), _player("other", "The other")),
    ),
    "assign": Task(
        commands.Assign,
        "Assign",
        "events",
        "Say who this entry is. It changes this one event only.",
        (Field("player", "Who it is", "player", f"{_WHO} Leave it empty for somebody new."),),
        ("event", "entry"),
    ),
    "alias": Task(
        commands.AddIdentifier,
        "Add a spelling, handle or PIN",
        "players",
        "Results that are sent under it will be this player's.",
        (
            Field(
                "identifier",
                "Kind",
                "choice",
                choices={"alias": "Another spelling", "handle": "An online handle", "pin": "An EGD PIN"},
            ),
            Field("value", "Spelling, handle or PIN", required=True),
        ),
        ("player",),
    ),
    "rename": Task(
        commands.Rename,
        "Rename",
        "players",
        "The lists show the new name. The old one still leads to this player.",
        (Field("name", "New name", required=True),),
        ("player",),
    ),
    "anonymise": Task(
        commands.Anonymise,
        "Anonymise",
        "players",
        "The name disappears everywhere, from old lists too. No rating moves.",
        about=("player",),
    ),
}

_MEMBERS = {
    "join": Task(
        commands.Join,
        "Enrol a member",
        "roster",
        "A new member, a former one again, or a change of club from a date.",
        (
            Field("name", "Name", hint="As the lists are to show it.", required=True),
            Field("since", "Member from", "date", "Empty means always or, for a former member, today."),
            Field("club", "Club"),
            Field("country", "Country", hint="Such as BE."),
            Field("rank", "First estimate, as a rank", hint="Such as 12k."),
            Field("rating", "First estimate, as a rating", "number"),
            Field("pin", "EGD PIN"),
            Field("handle", "Online handle"),
        ),
    ),
    "leave": Task(
        commands.Leave,
        "End the membership",
        "roster",
        "Earlier results stay as they are.",
        (Field("date", "Last day as a member", "date", "Empty means today."),),
        ("player",),
    ),
    "adjust": Task(
        commands.Adjust,
        "Set a rating",
        "roster",
        "Beyond what the rules allow a club president, this becomes a request to the commission.",
        (
            _player("player", "Player"),
            Field("rating", "Rating", hint="A number, or a rank such as 8k.", required=True),
            Field("date", "From", "date", "Empty means today. It applies before that day's games."),
            Field("list", "List", "choice", choices=rating_lists),
        ),
    ),
    "approve": Task(commands.Approve, "Approve", "review", "The rating is set as asked.", about=("request",)),
    "refuse": Task(
        commands.Refuse, "Refuse", "review", "The president will see your reason.", about=("request",)
    ),
}

_LISTS = {
    "add-list": Task(
        commands.AddList,
        "Add a list",
        "lists",
        "A further official list from the same results. To try rules in private, add a shadow list.",
        (Field("list", "Name", hint=_SLUG, required=True), _RULEBOOK),
    ),
    "add-shadow": Task(
        commands.AddList,
        "Add a shadow list",
        "lists",
        "Other rules run live beside the official ones, seen only here, until they are adopted or dropped.",
        (Field("list", "Name", hint=_SLUG, required=True), _RULEBOOK),
        ("shadows",),
    ),
    "drop-list": Task(
        commands.DropList,
        "Drop",
        "lists",
        "The list ends, and its shadow lists with it. The results stay.",
        about=("list",),
    ),
    "adopt": Task(
        commands.Adopt,
        "Adopt rules",
        "lists",
        "The preview checks the rulebook and shows who would move. Published snapshots stay as they are.",
        (_RULEBOOK, _SINCE),
        ("list",),
    ),
    "adopt-shadow": Task(
        commands.Adopt,
        "Adopt these rules",
        "lists",
        "The shadow list's rules become the official ones, and the shadow list ends.",
        (_SINCE,),
        ("list", "shadow"),
    ),
    "publishing": Task(
        commands.ChoosePublishing,
        "Choose when to publish",
        "lists",
        "Results are taken in and rated at once in any case.",
        (Field("publishing", "Publish", "choice", choices=PUBLISHING),),
        ("list",),
    ),
    "publish": Task(
        commands.Publish,
        "Preview and publish",
        "lists",
        "The preview shows what differs from the published list. A publication cannot be taken back.",
        about=("list",),
    ),
}

_ADMINISTRATION = {
    "undo": Task(
        commands.Undo,
        "Undo",
        "trail",
        "The lists become what they would be without this entry. It stays in the trail.",
        about=("position",),
    ),
    "issue-token": Task(
        commands.IssueToken,
        "Issue a token",
        "tokens",
        "A token signs its holder in. It is shown once.",
        (
            Field(
                "holder", "Holder", hint="The name under which the trail shows their changes.", required=True
            ),
            Field(
                "role",
                "Role",
                "choice",
                choices={
                    "organiser": "Organiser: sends and mends their own results",
                    "president": "President: also keeps one club's members",
                    "commission": "Commission: everything but tokens",
                    "operator": "Operator: everything in this community",
                    "scraper": "Scraper: a program that sends results",
                },
            ),
            Field("club", "Club", hint="For a president only, as the roster writes it."),
        ),
    ),
    "revoke-token": Task(
        commands.RevokeToken,
        "Revoke",
        "tokens",
        "The token stops working at once, and its holder's sessions end.",
        about=("holder",),
    ),
}

TASKS = _RESULTS | _PEOPLE | _MEMBERS | _LISTS | _ADMINISTRATION
