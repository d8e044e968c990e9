// An extension that runs a test's functions beside ours, with the editor's real API. One line of JSON each way.
const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');

exports.activate = () => {
  const socket = connect(process.env.PROBE_SOCKET);
  createInterface(socket).on('line', async (line) => {
    const { id, source, args } = JSON.parse(line);
    try {
      socket.write(`${JSON.stringify({ id, value: await runInThisContext(`(${source})`)(vscode, ...args) })}\n`);
    } catch (error) {
      socket.write(`${JSON.stringify({ id, error: String(error.stack) })}\n`);
    }
  });
};
