"""Players: the standings of the user's chats, and one player's profile. It is never published."""

from typing import Any

from dash import Dash, Input, Output, dcc, html, no_update
from dash.development.base_component import Component

from bskywordle.dashboard import widgets as ui
from bskywordle.dashboard.figures import players as figures
from bskywordle.dashboard.queries import players as queries
from bskywordle.dashboard.tiles import (
    draw_table,
    message_page,
    pattern_tiles,
    plain_word,
    reveal_button,
    word_tiles,
)
from bskywordle.dashboard.visit import AddressError, Visit, current_visit
from bskywordle.errors import BskywordleError, InputError
from bskywordle.game.calendar import newest_puzzle, puzzle_date, todays_puzzle
from bskywordle.game.spellings import parse_puzzles
from bskywordle.jobs.chats.players import Player, find_player
from bskywordle.jobs.players import (
    FEW_ANSWERS,
    INFERRED,
    KEY,
    NO_PLAYERS,
    SIMULATED,
    League,
    Profile,
    RecentGame,
    Standing,
)
from bskywordle.phrases import counted, percent

_MAX_ROWS, _MAX_ROWS_PLOTTED = 50, 12
_PERIODS = {"Last year": 365, "Last 90 days": 90, "Last 30 days": 30, "Last 7 days": 7}
_NO_GROUP = "Public posts"
_OPENERS_HIDDEN = "Openers are hidden with the answers, since they are learnt from them."


def render(visit: Visit, decodes: bool = False) -> ui.Child:
    """The page comes at once, and again when the days with no stored answer have been decoded."""
    everyone, simulated = queries.everyone(visit)
    if not everyone:
        return message_page("chats", "Players", html.P(ui.with_commands(NO_PLAYERS)))
    name, wanted, span = (visit.parameters.get(key) for key in ("name", "group", "puzzles"))
    try:
        among = queries.everyone(visit, wanted)[0] if wanted else everyone
        if not among:
            raise InputError(f"No share of the chat {wanted!r:.80} names its sender.")
        # With no group in the address, the table that links here is that of public posts.
        public = Player(None, name or "")
        player = (public if public in among else find_player(among, name)) if name else None
        puzzles = parse_puzzles(span) if span else None
    except InputError as error:
        raise AddressError(str(error)) from None
    group = (player or among[0]).group
    league = queries.league(visit, group, puzzles, simulated, decodes)
    played = player.name in league.scores if player else league.scores
    body = [ui.notice("There is no game in this period. Choose a longer one.", tone="plain")]
    if played:
        body = _profile(league, player.name) if player else _standings(visit, league)
    parts = [
        _heading(visit, player, group),
        html.Div(
            [None if player else _groups(visit, everyone, group), _periods(visit)],
            className="controls",
        ),
        ui.notice(SIMULATED, tone="simulated") if simulated and not visit.demo else None,
        ui.notice(*ui.with_commands(FEW_ANSWERS), tone="plain") if league.lacks_answers else None,
        *body,
    ]
    if decodes or not league.has_unknown_days:
        return parts
    again = dcc.Store(id="players-wanted", data=visit.url())
    return [ui.stack(*parts, id="players-page"), again]


def register(app: Dash) -> None:
    app.callback(Output("players-page", "children"), Input("players-wanted", "data"))(_decoded)


def _decoded(url: str) -> Any:
    try:
        return render(current_visit(*url.split("?", 1)), decodes=True)
    except BskywordleError:  # The store has changed, so the whole page is about to.
        return no_update


def revision(visit: Visit) -> str:
    return queries.revision(visit)


def title(visit: Visit) -> str:
    return visit.parameters.get("name", "Players")[:80]


def _heading(visit: Visit, player: Player | None, group: str | None) -> Component:
    if player is None:
        return ui.page_heading("Players", "The people in your chats, and how they compare.")
    back = ui.link("All players", visit.url(name=None, group=group), "button")
    return ui.page_heading(player.name, f"A player in {group or 'your chats'}.", back)


def _groups(visit: Visit, everyone: list[Player], chosen: str | None) -> ui.Child:
    groups = dict.fromkeys(player.group for player in everyone)
    urls = {group or _NO_GROUP: visit.url(group=group) for group in groups}
    return ui.chips(urls, chosen or _NO_GROUP) if chosen or len(urls) > 1 else None


def _periods(visit: Visit) -> Component:
    last, chosen = newest_puzzle(), visit.parameters.get("puzzles")
    today = todays_puzzle()  # Players east of here may already have the next one.
    spans = {"All time": None} | {name: f"{today - n + 1}-{last}" for name, n in _PERIODS.items()}
    if chosen not in spans.values():
        spans[f"Puzzles {chosen}"] = chosen
    urls = {name: visit.url(puzzles=span) for name, span in spans.items()}
    return ui.chips(urls, next(name for name, span in spans.items() if span == chosen))


def _standings(visit: Visit, league: League) -> list[ui.Child]:
    standings = league.standings(_MAX_ROWS)
    rows = [
        ui.row(
            ui.link(
                each.player.name, visit.url(name=each.player.name, group=league.group), "player"
            ),
            *each.figures().values(),
            plain_word(None) if league.openers_hidden else _opener(each),
        )
        for each in standings
    ]
    more = len(league.scores) - len(standings)
    table = ui.table(["Player", *standings[0].figures(), "Likely opener"], rows)
    rest = ui.note(f"And {counted(more, 'player')} with fewer games.") if more else None
    plotted = {each.player.name: league.scores[each.player.name] for each in standings}
    plotted = dict(list(plotted.items())[:_MAX_ROWS_PLOTTED])
    form = f"The mean score of the last {figures.GAMES_PER_MEAN} games. Lower is better."
    if len(plotted) > figures.MAX_LINES:
        form += f" It shows {figures.MAX_LINES} players, those with most games."
    return [
        ui.card("Standings", table, rest, lead=KEY, name="standings"),
        ui.columns(
            _plot(
                "Scores",
                "The percentage of games with each score.",
                figures.spreads_figure(plotted),
            ),
            _plot("Form", form, figures.form_figure(plotted)),
        ),
    ]


def _opener(standing: Standing) -> ui.Child:
    if standing.opener_probability is None:
        return "-"
    known = standing.opener_is_known
    parts: list[ui.Child] = [
        plain_word(standing.opener),
        f"{'' if known else '?'} {percent(standing.opener_probability)}",
    ]
    return html.Span(parts, className="opener" if known else "opener unsure")


def _plot(heading: str, lead: str, figure: object, *more: ui.Child) -> Component:
    """No two plots may share a heading, or one would keep the margins of the other."""
    name = f"players-{heading.lower().replace(' ', '-')}"
    return ui.card(heading, ui.graph(figure, name, f"{heading}. {lead}"), *more, lead=lead)


def _profile(league: League, name: str) -> list[ui.Child]:
    profile = league.profile(name)
    figures_of = profile.standing.figures()
    summary = ui.stats(*(ui.stat(value, label) for label, value in figures_of.items()))
    duels = profile.head_to_head[:_MAX_ROWS_PLOTTED]
    against = "Days with fewer, as many or more guesses than each other player."
    games = [_game(game, league.simulated) for game in profile.recent_games]
    return [
        html.Section(summary, className="card player-figures"),
        ui.columns(
            _plot("Spread", "Games, by score.", figures.spread_figure(profile.spread)),
            _plot("Head to head", against, figures.head_to_head_figure(duels)) if duels else None,
        ),
        ui.card("Openers", ui.note(_OPENERS_HIDDEN))
        if league.openers_hidden
        else _openers(profile),
        ui.card(
            "Recent games",
            html.Div(games, className="recent-games"),
            lead=INFERRED,
        ),
    ]


def _openers(profile: Profile) -> Component:
    standing, lead = profile.standing, "The words that this player has kept, from the first rows."
    likely = html.P(["Likely next opener: ", _opener(standing)]) if standing.opener else None
    if not profile.openers:
        return ui.card("Openers", ui.note("The known answers show no lasting opener."), likely)
    table = draw_table(profile.openers_table())
    return _plot("Openers", lead, figures.openers_figure(profile.openers), table, likely)


def _day(puzzle: int) -> str:
    day = puzzle_date(puzzle)
    return f"{day.day} {day:%b %Y}"


def _game(game: RecentGame, simulated: bool) -> Component:
    score = f" {game.score}/6" if game.score else ""
    parts: list[ui.Child] = [html.B(f"Wordle {game.puzzle}{score}"), html.Small(_day(game.puzzle))]
    if game.rows is None:
        why = "Hidden: with a known opener, even the grid is a hint."
        parts += [ui.note(why), reveal_button(game.puzzle, simulated)]
    elif game.guesses is None:
        unknown = (
            "No game like this fits the answer." if game.answer else "The answer is not known."
        )
        parts += [*map(pattern_tiles, game.rows), html.Small(unknown)]
    else:
        parts += map(word_tiles, game.guesses, game.rows)
        parts += [html.Small("The answer was decoded.")] * game.answer_is_decoded
    return html.Div(parts, className="recent-game")
