#!/usr/bin/env node
import { runProgram } from './program.ts';
import { addServerCommands } from './server-commands.ts';

await runProgram((program) => addServerCommands(program.commandsGroup('Run a service:')));
