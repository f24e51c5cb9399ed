"""What a browser may send, and who may send it."""

from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from oddhand.bots.guarded import offered
from oddhand.server.refusals import Refusal
from oddhand.server.tables.state import Pace, Rules

T = TypeVar("T")


def _known_level(level: str) -> str:
    if level not in offered():
        raise ValueError(f"a bot's level is one of {', '.join(offered())}")
    return level


Level = Annotated[str, AfterValidator(_known_level)]
Count = Annotated[int, Field(ge=0, le=2**53)]
Seconds = Annotated[int, Field(ge=5, le=3600)]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")


class HouseRules(Strict):
    game: str
    players: Count | None = None
    rules: Rules = {}


class Trial(HouseRules):
    baseline: Rules = {}


class NewTable(Strict):
    name: str = ""
    game: str | None = None
    players: Count | None = None
    level: Level = "casual"
    rules: Rules | None = None
    start: bool = False
    guided: bool = False


class Message(Strict):
    sender: ClassVar[Literal["anyone", "member", "host"]] = "anyone"
    id: Count | None = None


class FromMember(Message):
    sender = "member"


class FromHost(Message):
    sender = "host"


class AtPosition(FromMember):
    """Names the position that the sender saw, so that a late or doubled message does nothing."""

    game: str
    number: Count


class Hello(Message):
    type: Literal["hello"]
    token: str = ""
    screen: bool = False
    sentences: bool = False
    changes: bool = False
    background: bool = False
    claim: str | None = None


class Beat(Message):
    type: Literal["beat"]


class Sync(Message):
    type: Literal["sync"]


class Join(Message):
    type: Literal["join"]
    name: str
    plays: bool | None = None


class Sit(FromMember):
    type: Literal["sit"]
    plays: bool
    member: str | None = None


class AddPlayer(FromMember):
    type: Literal["add_player"]
    name: str


class DropPlayer(FromMember):
    type: Literal["drop_player"]
    member: str


class Uncover(FromMember):
    type: Literal["uncover"]
    game: str
    seat: Count | None


class Leave(FromMember):
    type: Literal["leave"]


class Chat(FromMember):
    type: Literal["chat"]
    text: str


class Transfer(FromMember):
    type: Literal["transfer"]
    address: str | None = None


class AskSeat(Message):
    type: Literal["ask_seat"]
    member: str | None


class AnswerSeat(FromMember):
    type: Literal["answer_seat"]
    request: str
    grant: bool


class TakeOver(FromMember):
    type: Literal["take_over"]


class ToLobby(FromMember):
    type: Literal["to_lobby"]
    game: str


class Move(AtPosition):
    type: Literal["move"]
    move: str


class GoOn(AtPosition):
    type: Literal["go_on"]
    everyone: bool = False


class Hint(AtPosition):
    type: Literal["hint"]


class Undo(AtPosition):
    type: Literal["undo"]


class Skip(FromMember):
    type: Literal["skip"]
    game: str


class StandIn(FromMember):
    type: Literal["stand_in"]
    seat: Count
    on: bool


class Setup(FromHost):
    type: Literal["setup"]
    game: str | None = None
    rules: Rules | None = None


class Place(BaseModel):
    """One entry of a line-up. Other keys are ignored, so that a page can send back what it was sent."""

    member: str | None = None
    bot: Level | None = None


class Lineup(FromHost):
    type: Literal["lineup"]
    seats: list[Place]


class ChangeSettings(FromHost):
    """Only the keys that were sent count; the defaults are never read."""

    type: Literal["settings"]
    locked: bool = False
    hints: bool = False
    open_look: bool = False
    turn_seconds: Seconds | None = None
    stand_in_seconds: Seconds | None = None
    pace: Pace = "normal"


class Start(FromHost):
    type: Literal["start"]


class Pause(FromHost):
    type: Literal["pause"]
    on: bool


class End(FromHost):
    type: Literal["end"]


class Remove(FromHost):
    type: Literal["remove"]
    member: str


class PassHosting(FromHost):
    type: Literal["host"]
    member: str


_Presence = Hello | Beat | Sync | Join | Sit | Leave | Chat | Transfer | AskSeat | AnswerSeat | ToLobby
_Sharing = AddPlayer | DropPlayer | Uncover
_Play = Move | GoOn | Hint | Undo | Skip | StandIn
_Hosting = Setup | Lineup | ChangeSettings | Start | Pause | End | Remove | PassHosting | TakeOver

SOCKET_MESSAGE: TypeAdapter[Message] = TypeAdapter(
    Annotated[_Presence | _Sharing | _Play | _Hosting, Field(discriminator="type")]
)
NEW_TABLE = TypeAdapter(NewTable)
HOUSE_RULES = TypeAdapter(HouseRules)
TRIAL = TypeAdapter(Trial)


class _Numbered(BaseModel):
    id: Count | None = None


def parse(shape: TypeAdapter[T], text: str | bytes) -> T:
    try:
        return shape.validate_json(text)
    except ValidationError as error:
        fault: Any = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, fault["loc"])) or "message"
        raise Refusal("bad_message", f"{place}: {fault['msg']}"[:400]) from error


def id_in(text: str | bytes) -> int | None:
    """The id of a message that may be wrong in other ways, for its refusal to carry."""
    try:
        return _Numbered.model_validate_json(text).id
    except ValidationError:
        return None
