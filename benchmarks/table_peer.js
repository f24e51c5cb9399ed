// boardgame.io for table_load.py: `serve` prints its port, and `play PORT TABLES SECONDS` prints what it counted.
// The game keeps four secret hands in memory, and a move trades one card with the stock.

const PLAYERS = ["0", "1", "2", "3"];

async function serve() {
  const { Server } = require("boardgame.io/server");
  const { PlayerView } = require("boardgame.io/core");
  function setup({ random }) {
    const cards = random.Shuffle(Array.from({ length: 52 }, (_, card) => card));
    const players = Object.fromEntries(PLAYERS.map((id) => [id, { hand: cards.splice(-5) }]));
    return { players, top: cards.pop(), secret: { cards } };
  }
  function trade({ G, playerID }) {
    G.secret.cards.unshift(G.top);
    G.top = G.players[playerID].hand.pop();
    G.players[playerID].hand.unshift(G.secret.cards.pop());
  }
  const game = {
    name: "trade",
    setup,
    moves: { trade: { move: trade, client: false } },
    turn: { minMoves: 1, maxMoves: 1 },
    playerView: PlayerView.STRIP_SECRETS,
    disableUndo: true,
  };
  const server = Server({ games: [game], origins: ["http://127.0.0.1"] });
  const { appServer } = await server.run({ port: { host: "127.0.0.1", port: 0 } });
  console.log(`port ${appServer.address().port}`);
}

async function play(port, tables, seconds) {
  const io = require("socket.io-client");
  const site = `http://127.0.0.1:${port}`;
  const counted = { moves: 0, bytes: 0 };
  async function post(path, fields) {
    const options = { method: "POST", body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } };
    return (await fetch(`${site}/games/trade/${path}`, options)).json();
  }
  /** Gives the function that makes this player's move. */
  async function sit(match, playerID) {
    const credentials = (await post(`${match}/join`, { playerID, playerName: playerID })).playerCredentials;
    const socket = io(`${site}/trade`, { forceNew: true, transports: ["websocket"] });
    const payload = { type: "trade", args: [], playerID, credentials };
    const move = (position) => socket.emit("update", { type: "MAKE_MOVE", payload }, position, match, playerID);
    socket.on("update", (_match, { ctx, _stateID }) => {
      if (ctx.currentPlayer !== playerID) return;
      counted.moves += 1;
      move(_stateID);
    });
    await new Promise((resolve) => socket.once("sync", resolve).emit("sync", match, playerID, credentials, 4));
    socket.io.engine.on("data", (text) => (counted.bytes += text.length));
    return move;
  }
  const firstMoves = [];
  while (firstMoves.length < tables) {
    const { matchID } = await post("create", { numPlayers: PLAYERS.length });
    const moves = [];
    for (const playerID of PLAYERS) moves.push(await sit(matchID, playerID));
    firstMoves.push(moves[0]);
  }
  console.log("seated");
  counted.bytes = 0;
  const before = process.cpuUsage();
  for (const move of firstMoves) move(0);
  await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
  const { user, system } = process.cpuUsage(before);
  process.stdout.write(`${JSON.stringify({ ...counted, microseconds: user + system })}\n`, () => process.exit());
}

const [role, ...numbers] = process.argv.slice(2);
({ serve, play })[role](...numbers.map(Number));
