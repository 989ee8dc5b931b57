// Connects the rig to Vitest, which runs this file before each test file.
import { onTestFinished } from 'vitest';
import { setCleanupHook } from './cleanup.js';

setCleanupHook(onTestFinished);
