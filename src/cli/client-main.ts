#!/usr/bin/env node
// The start of the one file that the service hands out: the client commands, without the service.
import { runProgram } from './program.ts';

await runProgram();
