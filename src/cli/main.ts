#!/usr/bin/env node
import { runProgram } from './program.ts';
import { addServerCommands } from './service/commands.ts';

await runProgram((program) => addServerCommands(program.commandsGroup('Run a service:')));
