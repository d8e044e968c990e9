// Stands in for the MCP SDK's Node shims. Their JSON Schema validator serves only elicitation, which this
// server never uses, and loading it takes a tenth of the start-up. The SDK's lighter one has the same interface.
export { default as process } from 'node:process';
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '@modelcontextprotocol/server/validators/cf-worker';
