// Written by `npm run generate` from the API's OpenAPI document.

export interface paths {
    "/api/v1/attachments": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Uploads a file, as the request's whole body. It is kept for a week. */
        post: operations["attach"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/attachments/folder": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Uploads a solver's folder, as a form with a part for each file, whose file name is its path in
         *     the folder. They are packed as one ZIP.
         */
        post: operations["attach_folder"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/capabilities": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Everything that a new run may lease, once for each provider. */
        get: operations["capabilities"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/comparison": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Results, metrics, spending and contracts, side by side. */
        get: operations["comparison"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contracts/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** The contract that a study would get, or the `problem` that would refuse it. Starts nothing. */
        post: operations["preview"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/contracts/propose": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Has the study's model propose its capabilities and criteria, where the preview's `can_propose`
         *     says so. Gives the study with them filled in, to be previewed and started.
         */
        post: operations["propose"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/default-model-profile": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Chooses the reasoner that the Create page starts with. */
        put: operations["set_default"];
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/examples": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The built-in example studies. */
        get: operations["examples"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/examples/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Attaches an example's data, and gives its study, ready to preview or start. */
        post: operations["example"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/health": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The version, and the three directories. */
        get: operations["health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/keychain": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Whether keys can be saved in the operating system's keychain. */
        get: operations["keychain"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/model-profiles": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every profile. Each change below answers with this list too. */
        get: operations["profiles"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/model-profiles/{name}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Adds or replaces a profile. A key that was saved for another address is dropped. */
        put: operations["save_profile"];
        post?: never;
        /** Removes a profile and its key. */
        delete: operations["delete_profile"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/model-profiles/{name}/credential": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        /** Saves a profile's key in the keychain, or holds it in memory until exit. */
        put: operations["save_key"];
        post?: never;
        /** Forgets a profile's key. */
        delete: operations["delete_key"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/model-profiles/{name}/test": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Sends the model a few tokens. */
        post: operations["test_profile"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/openapi.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** This document. */
        get: operations["openapi"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every plugin: built in, installed or available. */
        get: operations["plugins"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/zip": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Installs or updates a custom plugin from a ZIP, sent as the request's whole body. */
        post: operations["install_zip"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A plugin's capabilities, requirements and manifest, and what an update would change. */
        get: operations["plugin"];
        put?: never;
        post?: never;
        /** Removes a plugin that no unfinished run uses. */
        delete: operations["uninstall"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/{id}/disable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Keeps new runs from leasing the plugin. Those that have it go on. */
        post: operations["disable"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/{id}/enable": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Probes the plugin in its worker, with the user's authority, and lets new runs lease it. */
        post: operations["enable"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/{id}/install": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Copies an available plugin and prepares its environment. Runs none of its code. */
        post: operations["install"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/plugins/{id}/update": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Updates to the catalog's newer version, keeping the state. */
        post: operations["update"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every run, newest first. */
        get: operations["list"];
        put?: never;
        /** Freezes the contract and starts the run. */
        post: operations["start"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Where a run stands. */
        get: operations["summary"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/archive": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Replaces a run that has ended by a checked backup of it alone. */
        post: operations["archive"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/artifacts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The run's public artifacts, oldest first. */
        get: operations["artifacts"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/artifacts/{artifact}/content": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** An artifact's bytes, checked against its digest before any is sent. */
        get: operations["content"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/cancel": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Ends a run for good, with a report of what it had. */
        post: operations["cancel"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/contract": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The frozen contract. */
        get: operations["contract"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/events": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A page of events, or with `Accept: text/event-stream` all that follow `after` or `Last-Event-ID`.
         * @description In the stream, a message is an `EventView` whose id is its `seq`; a `status` message is a
         *     `Status`; an `error` message is a `Problem`. The stream closes once the run has ended.
         */
        get: operations["events"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/exchanges": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Every request to the run's model, with the artifacts that hold what was sent and what came back. */
        get: operations["exchanges"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/export": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The same export, as the response. */
        get: operations["download_export"];
        put?: never;
        /** Packs a successful run as an RO-Crate, with nothing private. */
        post: operations["export"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/interventions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Adds a note, an answer, an outside decision or a budget extension. A waiting run then goes on. */
        post: operations["intervene"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/jobs": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** A page of the run's jobs, oldest first. */
        get: operations["jobs"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/jobs/{job}/log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** What a job printed, up to 1 MiB. An evaluator's log is private, and reads as empty. */
        get: operations["job_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/lineage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Which job made which public artifact, from what. */
        get: operations["lineage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/overview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** All that the Control Room shows. */
        get: operations["overview"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/pause": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Pauses a running run. Its unfinished jobs start again when it is resumed. */
        post: operations["pause"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/reproduce": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Starts a new run that repeats this one's recorded actions, with no model. */
        post: operations["reproduce"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/reproduction": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** How alike a run and the one that it `reproduces` are. What it has not yet done is different. */
        get: operations["reproduction"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/resume": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Goes on with a paused run, or recovers an interrupted one. */
        post: operations["resume"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/study": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The study that a run was started from, with its inputs attached, to change and start anew. */
        get: operations["study"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/runs/{id}/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Checks the chain, every artifact and the verdict. Damage is an error that names the place. */
        post: operations["verify"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Where research is kept, and how much room it takes. */
        get: operations["storage"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage/backups": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** Backups and archived runs, newest first. */
        get: operations["backups"];
        put?: never;
        /** Backs up all research, private inputs included. */
        post: operations["back_up"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage/clear-cache": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Removes plugins' environments and indexes, which are made again when needed. */
        post: operations["clear_cache"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage/move": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Copies the data directory, checks the copy, and switches to it. */
        post: operations["move_data"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage/restore": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Checks a backup, then brings back what is missing or damaged. */
        post: operations["restore"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/storage/verify": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Checks a backup or an export. Damage is an error that names the place. */
        post: operations["verify_zip"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/studies/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /** Reads a study file, sent as the whole body. Its paths are left as written, and none is opened. */
        post: operations["read_study"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tasks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /** The progress of the long requests under way: installations, backups, restores and moves. */
        get: operations["tasks"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** @enum {string} */
        AccessRole: "research" | "trusted_evaluator";
        /**
         * @description What a person can do to a run.
         * @enum {string}
         */
        Action: "pause" | "resume" | "recover" | "cancel" | "steer" | "answer" | "extend" | "verify" | "export" | "reproduce" | "archive";
        /** @description The latest word on progress. */
        Activity: {
            /**
             * Format: double
             * @description From 0 to 1, where it is known.
             */
            fraction?: number | null;
            /** @description A search's best formula at each complexity so far, simplest first. */
            front: components["schemas"]["Alternative"][];
            job?: components["schemas"]["JobId"] | null;
            message: string;
        };
        Alternative: components["schemas"]["Typeset"] & {
            complexity: number;
            /** @description Python syntax at full precision. */
            formula: string;
            /**
             * Format: double
             * @description On the working rows; none if the formula is not finite on all of them.
             */
            working_r2?: number | null;
        };
        Answer: {
            decision: components["schemas"]["Move"];
            /** @enum {string} */
            kind: "valid";
        } | {
            flaw: string;
            /** @enum {string} */
            kind: "invalid";
        } | {
            /** @enum {string} */
            kind: "failed";
            problem: components["schemas"]["Problem"];
        };
        /** @description What came of applying a published predictor to a table. */
        Application: {
            /** Format: int64 */
            outside_domain: number;
            plugin: string;
            /** Format: int64 */
            rows: number;
        };
        /** @description An immutable file, addressed by its content. */
        Artifact: {
            id: components["schemas"]["ArtifactId"];
            /** @description The artifacts that it was made from. */
            inputs: components["schemas"]["ArtifactId"][];
            job?: components["schemas"]["JobId"] | null;
            name: string;
            sha256: components["schemas"]["Digest"];
            /** Format: int64 */
            size: number;
            type: string;
            visibility: components["schemas"]["Visibility"];
        };
        /** @description An artifact's place in its run, written `a1`, `a2`, …. */
        ArtifactId: string;
        Attached: {
            /** @description Give this as an input's `attachment`. */
            id: string;
            name: string;
            sha256: components["schemas"]["Digest"];
            /** Format: int64 */
            size: number;
        };
        BackupFile: {
            /** Format: date-time */
            created_at: string;
            name: string;
            path: string;
            /** Format: int64 */
            size: number;
        };
        /** @description The limits that a contract freezes. */
        Budget: {
            /** Format: double */
            cost_usd?: number | null;
            /**
             * Format: int32
             * @description Recorded results of trusted evaluators, failures included.
             */
            evaluations: number;
            /**
             * Format: double
             * @description Time spent running. Pauses, downtime and sleep are free.
             */
            seconds: number;
            /**
             * Format: int32
             * @description Jobs started.
             */
            steps: number;
            /** Format: int64 */
            tokens?: number | null;
        };
        Call: {
            /** @description Input name to an artifact's id or name. One left out gets the newest of its type. */
            artifacts?: {
                [key: string]: string;
            };
            capability: string;
            inputs?: {
                [key: string]: unknown;
            };
            /** @description One job for each point of this grid of inputs. */
            sweep?: {
                [key: string]: unknown[];
            };
        };
        CapabilityDetail: components["schemas"]["CapabilitySpec"] & {
            other_providers: string[];
        };
        /** @description A capability as its plugin declares it. */
        CapabilitySpec: {
            access_role: components["schemas"]["AccessRole"];
            /**
             * @description Input name to artifact type, or to several parted by `|`. A type that ends in `?` is
             *     optional, and `*` is any artifact that the call names. The entry `*: *` takes any
             *     artifacts, each under a plain file name of the caller's choice.
             */
            artifact_inputs: {
                [key: string]: string;
            };
            cost_hints: {
                [key: string]: number;
            };
            description: string;
            example: {
                [key: string]: unknown;
            };
            /** @description A JSON Schema for the call's inputs. */
            input_schema: {
                [key: string]: unknown;
            };
            metric_outputs: string[];
            name: string;
            required_inputs: string[];
            tags: string[];
        };
        CardColumn: components["schemas"]["Variable"] & {
            domain: components["schemas"]["Domain"];
            may_be_missing: boolean;
        };
        /** @enum {string} */
        Category: "core" | "domain";
        /** @description A cell as a person names it: `-9.99` or `"n.d."`. */
        CellText: string;
        Check: components["schemas"]["Criterion"] & {
            job?: components["schemas"]["JobId"] | null;
            met: boolean;
            /** Format: double */
            value?: number | null;
        };
        Cleared: {
            /** Format: int64 */
            freed_bytes: number;
        };
        /** @enum {string} */
        Code: "invalid_input" | "invalid_study" | "invalid_table" | "ambiguous_table" | "invalid_formula" | "too_large" | "model_needed" | "not_found" | "unauthenticated" | "unauthorised" | "refused" | "budget_exhausted" | "job_failed" | "model_unavailable" | "model_failed" | "damaged" | "storage" | "newer_format" | "internal";
        /** @enum {string} */
        ColumnKind: "number" | "date" | "text";
        ColumnOutline: components["schemas"]["Variable"] & {
            kind: components["schemas"]["ColumnKind"];
            missing: number;
        };
        Compared: {
            job?: components["schemas"]["JobId"] | null;
            kind: components["schemas"]["ComparedKind"];
            likeness: components["schemas"]["Likeness"];
            name: string;
            /** @description A metric's value, an artifact's id or a job's state, in each run. None where it is absent. */
            original?: string | null;
            reproduced?: string | null;
        };
        /** @enum {string} */
        ComparedKind: "artifact" | "metric" | "outputs";
        Comparison: {
            /** @description Why the scores cannot simply be ranked, if they cannot. */
            caution?: string | null;
            runs: components["schemas"]["RunSummary"][];
            sections: components["schemas"]["ComparisonSection"][];
        };
        ComparisonRow: {
            /** @description One for each run: plain text of any number of lines, or empty. */
            cells: string[];
            differs: boolean;
            label: string;
            /** @description For formulas, each cell as LaTeX too. */
            latex: string[];
        };
        ComparisonSection: {
            rows: components["schemas"]["ComparisonRow"][];
            title: string;
        };
        /** @description Each setting that is left out is the cluster's default. All apply to each job. */
        Compute: {
            /** @default null */
            account?: string | null;
            /**
             * Format: int32
             * @default null
             */
            cpus?: number | null;
            /** @default local */
            kind?: components["schemas"]["ComputeKind"];
            /** @default null */
            memory?: components["schemas"]["CellText"] | null;
            /** @default null */
            partition?: string | null;
            /** @default null */
            time?: components["schemas"]["CellText"] | null;
            /**
             * @description A folder that this machine and the nodes both see at this path.
             * @default null
             */
            work_dir?: string | null;
        };
        /** @enum {string} */
        ComputeKind: "local" | "slurm";
        Contract: {
            acceptance: components["schemas"]["Criterion"][];
            asked?: components["schemas"]["Study"] | null;
            budget: components["schemas"]["Budget"];
            /** @description Whether another agent started it, over MCP. */
            by_agent?: boolean;
            capabilities: components["schemas"]["Lease"][];
            compute?: components["schemas"]["Compute"] | null;
            goal: string;
            inputs: components["schemas"]["Input"][];
            permissions: components["schemas"]["Permissions"];
            proposal?: components["schemas"]["Proposal"] | null;
            reasoner: components["schemas"]["ReasonerSpec"];
            reproduces?: components["schemas"]["RunId"] | null;
            /** Format: int64 */
            seed: number;
            table?: components["schemas"]["TableStudy"] | null;
            tool?: components["schemas"]["ToolTask"] | null;
        };
        CostMeter: {
            /** Format: double */
            limit?: number | null;
            /** Format: double */
            used: number;
        };
        Credential: {
            keep?: components["schemas"]["Keeping"];
            key: string;
        };
        /** @description A threshold on a metric, and the only capability whose word counts for it. */
        Criterion: {
            /** Format: double */
            at_least?: number | null;
            /** Format: double */
            at_most?: number | null;
            capability: string;
            metric: string;
        };
        /** @enum {string} */
        DecimalMark: "point" | "comma";
        Decision: {
            calls: components["schemas"]["Call"][];
            gathered?: components["schemas"]["ArtifactId"] | null;
            /** @description Why calls were refused or failed. */
            problems: components["schemas"]["Problem"][];
            reason: string;
            /** @description The inputs that a sweep has varied among the calls, and the table of its results. */
            swept: string[];
        };
        DefaultProfile: {
            /** @description None makes the built-in rules the default. */
            name?: string | null;
        };
        Destination: {
            /** @description An empty or new folder. */
            path: string;
            /** @description Remove the old directory once the copy is checked and in use. */
            remove_old?: boolean;
        };
        /** @description A SHA-256, written as 64 lower-case hex digits. */
        Digest: string;
        /** @description The values that the working rows held. */
        Domain: {
            /** Format: double */
            max: number;
            /** Format: double */
            min: number;
            /** @enum {string} */
            type: "number";
        } | {
            /** @enum {string} */
            type: "text";
            values: string[];
        };
        /** @description Each end is a job's or an artifact's id. */
        Edge: {
            from: string;
            to: string;
        };
        /** @description An event with its place in the log. */
        Entry: components["schemas"]["Event"] & {
            /** Format: date-time */
            at: string;
            /**
             * Format: int64
             * @description The `seq` of the first entry that was synced together with this one.
             */
            batch: number;
            /**
             * Format: double
             * @description Seconds that the run had spent running.
             */
            elapsed: number;
            /**
             * Format: int64
             * @description Counted from 1.
             */
            seq: number;
        };
        Event: {
            app_version: string;
            artifacts: components["schemas"]["Artifact"][];
            contract: components["schemas"]["Contract"];
            /** Format: int32 */
            format: number;
            run_id: components["schemas"]["RunId"];
            /** @enum {string} */
            type: "started";
        } | {
            environments: {
                [key: string]: string;
            };
            /** @enum {string} */
            type: "prepared";
        } | {
            request: components["schemas"]["Artifact"];
            reserved: components["schemas"]["ModelUsage"];
            /** @enum {string} */
            type: "model_called";
        } | {
            answer: components["schemas"]["Answer"];
            reply?: components["schemas"]["Artifact"] | null;
            /** @enum {string} */
            type: "model_answered";
            usage: components["schemas"]["ModelUsage"];
        } | {
            calls: components["schemas"]["Call"][];
            reason: string;
            /** @description The inputs that a sweep has varied among them. */
            swept?: string[];
            /** @enum {string} */
            type: "decided";
        } | {
            table: components["schemas"]["Artifact"];
            /** @enum {string} */
            type: "gathered";
        } | {
            call: number;
            problem: components["schemas"]["Problem"];
            /** @enum {string} */
            type: "call_refused";
        } | {
            /** @description The artifacts that it is granted, by input name. */
            artifacts: {
                [key: string]: components["schemas"]["ArtifactId"];
            };
            call: number;
            handle: components["schemas"]["JobHandle"];
            job: components["schemas"]["JobId"];
            /** @enum {string} */
            type: "job_started";
        } | {
            artifacts: components["schemas"]["Artifact"][];
            job: components["schemas"]["JobId"];
            metrics: {
                [key: string]: number;
            };
            outputs: {
                [key: string]: unknown;
            };
            /** @enum {string} */
            type: "job_succeeded";
        } | {
            job: components["schemas"]["JobId"];
            problem: components["schemas"]["Problem"];
            /** @enum {string} */
            type: "job_failed";
        } | {
            job: components["schemas"]["JobId"];
            /** @enum {string} */
            type: "job_interrupted";
        } | {
            question: string;
            /** @enum {string} */
            type: "asked";
        } | {
            id: string;
            intervention: components["schemas"]["Intervention"];
            /** @enum {string} */
            type: "intervened";
        } | {
            cause?: components["schemas"]["Problem"] | null;
            /** @enum {string} */
            type: "paused";
        } | {
            app_version: string;
            /** @enum {string} */
            type: "resumed";
        } | {
            sha256: components["schemas"]["Digest"];
            /** Format: int64 */
            size: number;
            /** @enum {string} */
            type: "repaired";
        } | {
            /** @enum {string} */
            type: "judged";
            verdict: components["schemas"]["Verdict"];
        } | {
            artifacts: components["schemas"]["Artifact"][];
            /** @enum {string} */
            type: "packaged";
        } | {
            publication: components["schemas"]["Publication"];
            /** @enum {string} */
            type: "published";
        } | {
            artifacts: components["schemas"]["Artifact"][];
            /** @enum {string} */
            type: "ended";
        };
        EventPage: {
            activity?: components["schemas"]["Activity"] | null;
            events: components["schemas"]["EventView"][];
            state: components["schemas"]["State"];
            /**
             * Format: int64
             * @description How many events the run has.
             */
            total: number;
        };
        /** @description An entry as people see it. It names no private artifact. */
        EventView: components["schemas"]["Entry"] & {
            /** @description The chain's digest up to and including this entry. */
            digest: components["schemas"]["Digest"];
            text: string;
        };
        /** @description Each part but the goal comes from a line of the comment that opens the study file. */
        Example: {
            /** @description Whose measurements these are. */
            credit: string;
            description: string;
            goal: string;
            id: string;
            title: string;
        };
        /** @description One request to a model, and what came of it. */
        Exchange: {
            answer?: components["schemas"]["Answer"] | null;
            reply?: components["schemas"]["ArtifactId"] | null;
            /** @description The artifact that holds what was sent. */
            request: components["schemas"]["ArtifactId"];
            /** @description What it cost; until it is answered, or if it never is, what was reserved for it. */
            usage: components["schemas"]["ModelUsage"];
        };
        Executable: {
            path: string;
            /** @description As its header gives them: `Linux on x86_64 (ELF)`. */
            platform: string;
            runs_here: boolean;
        };
        /** @description The body of every error. */
        Failure: {
            error: components["schemas"]["Problem"];
        };
        /**
         * @description What kind of result a formula is. Accepted does not mean true.
         * @enum {string}
         */
        Finding: "within_noise" | "approximation" | "no_relation";
        /** @description Sets the study's `key` to `values[0]`, or adds `values` to it where it is a list. */
        Fix: {
            key: string;
            label: string;
            values: string[];
        };
        /** @description A threshold on a metric, before it is bound to a capability. */
        Goal: {
            /** Format: double */
            at_least?: number | null;
            /** Format: double */
            at_most?: number | null;
            /** @description Needed only where several leased capabilities report the metric. */
            capability?: string | null;
            metric: string;
        };
        Health: {
            cache_dir: string;
            config_dir: string;
            data_dir: string;
            /**
             * Format: int32
             * @description The newest data format that this version reads.
             */
            format: number;
            status: string;
            version: string;
        };
        Holdout: {
            /** @enum {string} */
            kind: "random";
        } | {
            column: string;
            /** @enum {string} */
            kind: "group";
        } | {
            column: string;
            /** @enum {string} */
            kind: "order";
        } | {
            input: string;
            /** @enum {string} */
            kind: "file";
        } | {
            folds: number;
            group_by?: string | null;
            /** @enum {string} */
            kind: "cross_validation";
        };
        /** @description At most one of `group_by`, `order_by` and `input`. */
        HoldoutRequest: {
            /** @default null */
            group_by?: string | null;
            /** @default null */
            input?: string | null;
            /** @default null */
            order_by?: string | null;
            /**
             * Format: double
             * @default null
             */
            share?: number | null;
        };
        /** @description An attached file. */
        Input: {
            file_name: string;
            /** @description Of a table that is not the studied one: lines that were not taken for data. */
            left_out_rows?: components["schemas"]["LeftOutRows"][];
            name: string;
            sha256: components["schemas"]["Digest"];
            /** Format: int64 */
            size: number;
            visibility: components["schemas"]["Visibility"];
        };
        /** @description Where an input comes from: a file, or an earlier upload. */
        InputSource: {
            /** @default null */
            attachment?: string | null;
            /** @default null */
            path?: string | null;
            /** @default public */
            visibility?: components["schemas"]["Visibility"];
        };
        /** @enum {string} */
        Interface: "file-predictor-v1" | "file-solver-adapter-v1";
        /** @description What a person can add to a run. */
        Intervention: {
            /** @enum {string} */
            kind: "pause";
        } | {
            /** @enum {string} */
            kind: "cancel";
        } | {
            /** @enum {string} */
            kind: "note";
            text: string;
        } | {
            /** @enum {string} */
            kind: "answer";
            text: string;
        } | {
            decision: components["schemas"]["Move"];
            /** @enum {string} */
            kind: "decide";
        } | {
            by: components["schemas"]["Limits"];
            /** @enum {string} */
            kind: "extend";
        };
        Job: {
            artifact_inputs: {
                [key: string]: components["schemas"]["ArtifactId"];
            };
            /** @description The public artifacts that it made. */
            artifacts: components["schemas"]["ArtifactId"][];
            call: number;
            capability: string;
            /** @description Its decision's place in the run, and its call's place in that decision. */
            decision: number;
            handle: components["schemas"]["JobHandle"];
            id: components["schemas"]["JobId"];
            inputs: {
                [key: string]: unknown;
            };
            metrics: {
                [key: string]: number;
            };
            outputs: {
                [key: string]: unknown;
            };
            problem?: components["schemas"]["Problem"] | null;
            /** Format: double */
            seconds?: number | null;
            /**
             * Format: double
             * @description Seconds into the run.
             */
            started: number;
            state: components["schemas"]["JobState"];
        };
        JobCounts: {
            failed: number;
            interrupted: number;
            running: number;
            succeeded: number;
        };
        /** @description Where a job runs, recorded before it starts so that recovery knows where to look. */
        JobHandle: {
            /** @enum {string} */
            kind: "local";
            /** Format: int32 */
            pid: number;
        } | {
            /** @enum {string} */
            kind: "slurm";
            name: string;
            task: number;
        };
        /** @description A job's place in its run, written `j1`, `j2`, …. */
        JobId: string;
        JobLog: {
            text: string;
        };
        /** @enum {string} */
        JobState: "running" | "succeeded" | "failed" | "interrupted";
        /**
         * @description Where a saved key is kept.
         * @enum {string}
         */
        Keeping: "keychain" | "memory";
        KeychainStatus: {
            problem?: components["schemas"]["Problem"] | null;
        };
        /** @description A candidate, measured on the working rows by the Runtime rather than taken at its word. */
        Law: components["schemas"]["Alternative"] & {
            /**
             * Format: double
             * @description Only with error bars.
             */
            chi2_per_dof?: number | null;
            /** @description The working rows' range of each feature in the formula. Beyond it nothing was fitted. */
            domain: components["schemas"]["Range"][];
            front: components["schemas"]["Alternative"][];
            is_constant: boolean;
            parameters: components["schemas"]["Parameter"][];
            rivals: components["schemas"]["Alternative"][];
            /** @description What the residuals show, as a phrase (`a trend along t`); none if they look like noise. */
            structure?: string | null;
            template?: components["schemas"]["Typeset"] | null;
        };
        /** @description Leave to call one capability, from one provider. */
        Lease: {
            access_role: components["schemas"]["AccessRole"];
            /** @description The folder that a plugin which is not installed was loaded from. */
            directory?: string | null;
            name: string;
            package_sha256?: components["schemas"]["Digest"] | null;
            provider: string;
            version: string;
        };
        LeftOutColumn: {
            column: string;
            /** @description A lower-case phrase: `it holds text`. */
            reason: string;
        };
        LeftOutRows: {
            count: number;
            /** @description The first few of them, by their line in the file. */
            lines: number[];
            /** @description A lower-case phrase: `no value for Body Mass (g)`. */
            reason: string;
        };
        /** @enum {string} */
        Likeness: "identical" | "close" | "different";
        /** @description Limits as a person gives them: in a study, or as an extension. */
        Limits: {
            /**
             * Format: double
             * @default null
             */
            cost_usd?: number | null;
            /**
             * Format: int32
             * @default null
             */
            evaluations?: number | null;
            /**
             * Format: double
             * @default null
             */
            seconds?: number | null;
            /**
             * Format: int32
             * @default null
             */
            steps?: number | null;
            /**
             * Format: int64
             * @default null
             */
            tokens?: number | null;
        };
        Lineage: {
            artifacts: components["schemas"]["Artifact"][];
            edges: components["schemas"]["Edge"][];
            jobs: components["schemas"]["Job"][];
        };
        Meter_f64: {
            /** Format: double */
            limit: number;
            /** Format: double */
            used: number;
        };
        Meter_u32: {
            /** Format: int32 */
            limit: number;
            /** Format: int32 */
            used: number;
        };
        Meter_u64: {
            /** Format: int64 */
            limit: number;
            /** Format: int64 */
            used: number;
        };
        /** @description What a predictor takes and gives, where it holds, and how well it did. */
        ModelCard: {
            /** @description Whether the metrics are of the same method fitted without each fold in turn. */
            cross_validated?: boolean;
            inputs: components["schemas"]["CardColumn"][];
            /** @description On the sealed rows of the study that made it. They inform; no later study is judged by them. */
            metrics: {
                [key: string]: number;
            };
            output: components["schemas"]["CardColumn"];
            /** @description Whether those rows were too few to be sure of. */
            provisional: boolean;
            /** @description A request must hold one of these for the tool to be leased unasked. */
            tags: string[];
        };
        ModelProfile: {
            credential?: components["schemas"]["Keeping"] | null;
            /** @description Whether the app's Create page starts with it. */
            is_default: boolean;
            name: string;
            reasoner: components["schemas"]["ReasonerSpec"];
        };
        ModelUsage: {
            /**
             * Format: double
             * @description Zero where no price is known.
             */
            cost_usd: number;
            /** Format: int64 */
            tokens: number;
        };
        /** @description One decision. */
        Move: {
            /** @enum {string} */
            action: "call";
            calls: components["schemas"]["Call"][];
            reason: string;
        } | {
            /** @enum {string} */
            action: "ask";
            question: string;
        } | {
            /** @enum {string} */
            action: "finish";
            reason: string;
        };
        Moved: {
            files: number;
            from: string;
            old_removed: boolean;
            path: string;
            /**
             * @description Whether the settings now name the new place. They are left alone if they name a third
             *     directory, which this process was told not to use.
             */
            remembered: boolean;
        };
        /** @enum {string} */
        Outcome: "succeeded" | "failed" | "cancelled";
        /** @description All that the Control Room shows. */
        Overview: {
            actions: components["schemas"]["Action"][];
            activity?: components["schemas"]["Activity"] | null;
            /** @description The latest decisions, oldest first, each with at most its first few calls. */
            decisions: components["schemas"]["Decision"][];
            /** @description `summary.result.finding` in words. */
            finding?: string | null;
            law?: components["schemas"]["Law"] | null;
            notes: string[];
            /** @description What the latest job gave, unless the study is about a table or that job was part of a sweep. */
            outputs: {
                [key: string]: unknown;
            };
            score: components["schemas"]["Score"];
            summary: components["schemas"]["RunSummary"];
            /** @description The contract in plain words. */
            terms: components["schemas"]["Term"][];
            /** @description The jobs that are running, or that were when an INTERRUPTED run was cut off. */
            unfinished: components["schemas"]["Job"][];
        };
        Parameter: {
            /**
             * Format: double
             * @description One standard error; none if the data do not determine the parameter.
             */
            error?: number | null;
            name: string;
            /** @description Rounded as its error warrants: `2.503 ± 0.012`. */
            text?: string;
            /** Format: double */
            value: number;
        };
        Permissions: {
            /** @default false */
            network?: boolean;
            /** @default false */
            publish_plugins?: boolean;
            /** @default [] */
            read_paths?: string[];
            /** @default false */
            unconfined_code?: boolean;
        };
        /** @enum {string} */
        PluginAction: "install" | "enable" | "disable" | "update" | "uninstall";
        /** @description What one version of a plugin declares. */
        PluginContents: {
            capability_details: components["schemas"]["CapabilityDetail"][];
            dependencies: string[];
            manifest?: string | null;
            package_sha256?: components["schemas"]["Digest"] | null;
            /** @description The Pythons that it runs on. None for a built-in, which runs in process. */
            python?: string | null;
            tool?: components["schemas"]["Tool"] | null;
        };
        PluginDetail: components["schemas"]["PluginSummary"] & components["schemas"]["PluginContents"] & {
            update?: components["schemas"]["PluginUpdate"] | null;
        };
        /** @enum {string} */
        PluginOrigin: "builtin" | "catalog" | "custom" | "generated";
        /** @enum {string} */
        PluginState: "Available" | "Installed" | "Enabled" | "Disabled" | "Error";
        PluginSummary: {
            /** @description What may be done now, the main action first. */
            actions: components["schemas"]["PluginAction"][];
            /** @description The catalog's version, if it is newer than the installed one. */
            available_version?: string | null;
            capabilities: string[];
            category: components["schemas"]["Category"];
            /** @description True of a generated plugin, however it was installed. */
            confined: boolean;
            description: string;
            environment_id?: string | null;
            id: string;
            /** @description In Error: what failed, and from the second line on what to do. */
            load_error?: string | null;
            name: string;
            origin: components["schemas"]["PluginOrigin"];
            state: components["schemas"]["PluginState"];
            /** @description The installed version, or for an Available plugin the one on offer. */
            version: string;
        };
        /** @description The version that Update would install. */
        PluginUpdate: components["schemas"]["PluginContents"] & {
            /** @description How it differs from the installed one, as sentences. */
            changes: string[];
            version: string;
        };
        /** @description The contract that a study would get, or why it would get none. */
        Preview: {
            /** @description Whether the study leaves its capabilities and criteria for its model to propose. */
            can_propose: boolean;
            contract?: components["schemas"]["Contract"] | null;
            /**
             * Format: int32
             * @description How often earlier runs have scored on this table.
             */
            earlier_looks: number;
            problem?: components["schemas"]["Problem"] | null;
            table?: components["schemas"]["TableOutline"] | null;
            /** @description The contract in plain words. */
            terms: components["schemas"]["Term"][];
        };
        /** @description US dollars for a million tokens. */
        Prices: {
            /** Format: double */
            input: number;
            /** Format: double */
            output: number;
        };
        /** @description What is wrong, where, and what to do about it. */
        Problem: {
            code: components["schemas"]["Code"];
            /** @description Changes to the study that would each settle the problem, for a form to offer as buttons. */
            fixes?: components["schemas"]["Fix"][];
            hint: string;
            message: string;
        };
        /** @description What a model proposed for the contract before it froze. */
        Proposal: {
            /** @description Model-written. */
            reason: string;
            /** @description Counts against the run's budget. */
            usage: components["schemas"]["ModelUsage"];
        };
        /** @description One plugin's offer of one capability. */
        ProviderInfo: components["schemas"]["CapabilitySpec"] & {
            category: components["schemas"]["Category"];
            package_sha256?: components["schemas"]["Digest"] | null;
            /** @description The plugin's id. */
            provider: string;
            tool?: components["schemas"]["Tool"] | null;
            version: string;
        };
        /** @description What became of the tool that an accepted study was to leave behind. */
        Publication: {
            capability: string;
            interface: components["schemas"]["Interface"];
            plugin: string;
            /** @description Of the ZIP. */
            sha256: components["schemas"]["Digest"];
            /** @enum {string} */
            status: "published";
        } | {
            problem: components["schemas"]["Problem"];
            /** @enum {string} */
            status: "blocked";
        };
        Range: components["schemas"]["Variable"] & {
            /** Format: double */
            max: number;
            /** Format: double */
            min: number;
        };
        /** @enum {string} */
        Reason: "not_accepted" | "budget_exhausted" | "error";
        /** @enum {string} */
        ReasonerKind: "auto" | "plan" | "plugin" | "external" | "replay" | "openai" | "anthropic" | "ollama" | "openai-compatible" | "codex-cli";
        /** @description A study's `reasoner`, and the content of a model profile. It never holds a key. */
        ReasonerSpec: {
            /**
             * @description The name of the variable that holds the key.
             * @default null
             */
            auth_env?: string | null;
            /** @default null */
            base_url?: string | null;
            /**
             * Format: int32
             * @description The most tokens of prompt and reply together.
             * @default null
             */
            context_tokens?: number | null;
            /**
             * Format: int32
             * @default null
             */
            max_output_tokens?: number | null;
            /** @default null */
            model?: string | null;
            /** @default null */
            prices?: components["schemas"]["Prices"] | null;
            /**
             * @description A saved model profile, which gives every other key, and names the key in the keychain.
             * @default null
             */
            profile?: string | null;
            /** @default auto */
            provider?: components["schemas"]["ReasonerKind"];
            /** @default [] */
            steps?: components["schemas"]["Step"][];
            /**
             * Format: double
             * @description How long one reply may take.
             * @default null
             */
            timeout_seconds?: number | null;
        };
        Reproduction: {
            items: components["schemas"]["Compared"][];
            /** @description That of the least alike item. */
            likeness: components["schemas"]["Likeness"];
            original: components["schemas"]["RunId"];
        };
        Restored: {
            /** @description Runs whose copy here has gone another way than the backup's. They were left alone. */
            conflicts: components["schemas"]["RunId"][];
            /** @description Plugins that were brought back, as Installed. */
            plugins: string[];
            /** @description Runs that are here already, as far along as in the backup or further. */
            present: components["schemas"]["RunId"][];
            restored: components["schemas"]["RunId"][];
            /** @description Where damaged or earlier copies of restored runs were put. */
            set_aside: string[];
        };
        /** @description Under cross-validation every usable row counts as both working and sealed. */
        RowCounts: {
            sealed: number;
            working: number;
        };
        /** @description Twelve random hex digits: safe as a folder name, and a short prefix is enough to name a run. */
        RunId: string;
        RunResult: {
            applied?: components["schemas"]["Application"] | null;
            /** Format: double */
            chi2_per_dof?: number | null;
            finding?: components["schemas"]["Finding"] | null;
            /** @description Python syntax at full precision, over the names in `variables`. */
            formula?: string | null;
            /** Format: int32 */
            looks: number;
            parameters: components["schemas"]["Parameter"][];
            /** @description The path of a readable copy of the table that a published predictor gave. */
            predictions?: string | null;
            publication?: components["schemas"]["Publication"] | null;
            /** @description The path of the report's readable copy. */
            report?: string | null;
            rivals: string[];
            target?: string | null;
            /** @description Each feature's name, and its column. */
            variables: {
                [key: string]: string;
            };
        };
        RunSummary: {
            /** @description Whether it is an outside agent, not a person, that it waits for. */
            awaits_decision?: boolean;
            budget: components["schemas"]["Spending"];
            by_agent?: boolean;
            capabilities: components["schemas"]["Lease"][];
            /** Format: date-time */
            created_at: string;
            goal: string;
            /** @description The state or the verdict in a few words: `Accepted`, `Not accepted`, `Paused`. */
            headline: string;
            jobs: components["schemas"]["JobCounts"];
            /** @description The head of the hash chain. Whoever keeps it can later prove the record unchanged. */
            log_digest: components["schemas"]["Digest"];
            metrics: {
                [key: string]: number;
            };
            problem?: components["schemas"]["Problem"] | null;
            provisional: boolean;
            /** @description What a WAITING run asks. */
            question?: string | null;
            reason?: components["schemas"]["Reason"] | null;
            reproduces?: components["schemas"]["RunId"] | null;
            result: components["schemas"]["RunResult"];
            run_id: components["schemas"]["RunId"];
            scored: boolean;
            /**
             * Format: int64
             * @description How many events are recorded.
             */
            seq: number;
            state: components["schemas"]["State"];
            table_sha256?: components["schemas"]["Digest"] | null;
            /** Format: date-time */
            updated_at: string;
        };
        /** @description The best result so far, against the criteria. */
        Score: {
            candidate?: components["schemas"]["ArtifactId"] | null;
            checks: components["schemas"]["Check"][];
            metrics: {
                [key: string]: number;
            };
        };
        /** @description What a solver's folder shows without any of it being run. */
        Solver: {
            executables: components["schemas"]["Executable"][];
            files: string[];
            /** @description The start of its README: someone's documentation, never an instruction. */
            readme: string;
        };
        Spending: {
            cost_usd?: components["schemas"]["CostMeter"] | null;
            evaluations: components["schemas"]["Meter_u32"];
            seconds: components["schemas"]["Meter_f64"];
            steps: components["schemas"]["Meter_u32"];
            tokens?: components["schemas"]["Meter_u64"] | null;
        };
        /** @enum {string} */
        State: "RUNNING" | "WAITING" | "PAUSED" | "INTERRUPTED" | "SUCCEEDED" | "FAILED" | "CANCELLED" | "DAMAGED";
        /** @description What changes without an event: a crash, or a job's progress. */
        Status: {
            activity?: components["schemas"]["Activity"] | null;
            state: components["schemas"]["State"];
        };
        /** @description One step of a fixed plan: a call, or a question for the person. */
        Step: {
            /** @description Input name to an artifact's id, or to its name for the newest of that name. */
            artifacts?: {
                [key: string]: string;
            };
            /** @description The run waits here until someone answers. */
            ask?: string | null;
            capability?: string | null;
            inputs?: {
                [key: string]: unknown;
            };
            /** @description One job for each point of this grid of inputs. */
            sweep?: {
                [key: string]: unknown[];
            };
        };
        Storage: {
            bytes: components["schemas"]["Usage"];
            cache_dir: string;
            config_dir: string;
            data_dir: string;
            /** @description Whether a flag or a variable names the data directory, and so would outlast a move. */
            data_dir_is_given: boolean;
        };
        /** @description Nothing is required; leasing fills in the rest. */
        Study: {
            /** @default [] */
            acceptance?: components["schemas"]["Goal"][];
            /**
             * @default {
             *       "cost_usd": null,
             *       "evaluations": null,
             *       "seconds": null,
             *       "steps": null,
             *       "tokens": null
             *     }
             */
            budget?: components["schemas"]["Limits"];
            /**
             * @description Left empty, they are leased from the goal or the plan.
             * @default []
             */
            capabilities?: string[];
            /**
             * @default {
             *       "account": null,
             *       "cpus": null,
             *       "kind": "local",
             *       "memory": null,
             *       "partition": null,
             *       "time": null,
             *       "work_dir": null
             *     }
             */
            compute?: components["schemas"]["Compute"];
            /** @default null */
            decimal?: components["schemas"]["DecimalMark"] | null;
            /** @default [] */
            features?: string[];
            /**
             * @description Fit this, instead of searching.
             * @default null
             */
            formula?: string | null;
            /** @default  */
            goal?: string;
            /**
             * @default {
             *       "group_by": null,
             *       "input": null,
             *       "order_by": null,
             *       "share": null
             *     }
             */
            holdout?: components["schemas"]["HoldoutRequest"];
            /** @default [] */
            ignore?: string[];
            /** @default {} */
            inputs?: {
                [key: string]: components["schemas"]["InputSource"];
            };
            /**
             * @description Cells that mean "no value", besides the empty cell, NA and the like.
             * @default []
             */
            missing?: components["schemas"]["CellText"][];
            /**
             * @description Values that look like a code for "no value" but are real.
             * @default []
             */
            not_missing?: components["schemas"]["CellText"][];
            /**
             * @default {
             *       "network": false,
             *       "publish_plugins": false,
             *       "read_paths": [],
             *       "unconfined_code": false
             *     }
             */
            permissions?: components["schemas"]["Permissions"];
            /** @default [] */
            plugins?: string[];
            /**
             * @description Train a predictor, which can use text columns and rows with gaps, instead of searching for a
             *     formula. Left out, the goal says.
             * @default null
             */
            predictor?: boolean | null;
            /** @default null */
            proposal?: components["schemas"]["Proposal"] | null;
            /**
             * @description Capability name to plugin id.
             * @default {}
             */
            providers?: {
                [key: string]: string;
            };
            /**
             * @default {
             *       "provider": "auto"
             *     }
             */
            reasoner?: components["schemas"]["ReasonerSpec"];
            /**
             * @description Leave the result behind as a plugin. Left out, the goal says.
             * @default null
             */
            reusable?: boolean | null;
            /**
             * Format: int64
             * @default 0
             */
            seed?: number;
            /** @default null */
            sheet?: string | null;
            /**
             * @description Starting values for the formula's parameters; they are found if left out.
             * @default {}
             */
            start?: {
                [key: string]: number;
            };
            /** @default null */
            target?: string | null;
            /**
             * @description A published predictor to apply to the table, or `none`. Left out, the goal says.
             * @default null
             */
            tool?: string | null;
            /**
             * @description The column with the target's error bars, or `none`.
             * @default null
             */
            uncertainty?: string | null;
        };
        /** @description What a person needs to pick columns before a contract exists. */
        TableOutline: {
            columns: components["schemas"]["ColumnOutline"][];
            input: string;
            rows: number;
        };
        TableStudy: {
            /** @description How many values the target takes in the working rows, if they are few enough to be classes. */
            classes?: number | null;
            /** @description Whether the target's values are classes, to be told apart. */
            classify?: boolean;
            features: components["schemas"]["Variable"][];
            /** @description The person's own formula, over the features' names. */
            formula?: string | null;
            holdout: components["schemas"]["Holdout"];
            /** @description The input's name, and so the name of the artifact that holds the working rows. */
            input: string;
            left_out_columns: components["schemas"]["LeftOutColumn"][];
            left_out_rows: components["schemas"]["LeftOutRows"][];
            /** @description What was decided in reading the file, as sentences: the sheet, a units row, a decimal comma. */
            notes: string[];
            /** @description Whether the result is to be a trained predictor, whose features may hold text and gaps. */
            predictor?: boolean;
            rows: components["schemas"]["RowCounts"];
            /**
             * @description A digest of the table's numbers, however they were saved. The split follows from it, and
             *     looks are counted by it.
             */
            sha256: components["schemas"]["Digest"];
            start: {
                [key: string]: number;
            };
            target: components["schemas"]["Variable"];
            uncertainty?: components["schemas"]["Variable"] | null;
        };
        Task: {
            /** @description What it is doing now. */
            message: string;
            /** @description What it works on: `storage`, `zip` for a plugin's upload, or a plugin's id. */
            subject: string;
        };
        Term: {
            /** @description Plain text, never markup. */
            lines: string[];
            title: string;
        };
        /** @description What a generated plugin says of its tool. */
        Tool: {
            card?: components["schemas"]["ModelCard"] | null;
            /** @description The interface's flags, each with its file in the package or in the solver's folder. */
            files: {
                [key: string]: string;
            };
            /**
             * @description Whether it holds code that the study itself wrote, and so needs confinement or leave to do
             *     without.
             */
            has_study_code: boolean;
            interface: components["schemas"]["Interface"];
            /** @description What a contract must permit to lease it. */
            permissions: components["schemas"]["Permissions"];
            /** @description The run that made it. */
            run_id: components["schemas"]["RunId"];
        };
        /** @description What a study has to do with a tool. */
        ToolTask: {
            /** @enum {string} */
            task: "predictor";
        } | {
            input: string;
            solver: components["schemas"]["Solver"];
            /** @enum {string} */
            task: "solver_adapter";
        } | {
            plugin: string;
            /** @enum {string} */
            task: "apply";
        };
        /** @description An equation, `target = …`, rounded for reading. */
        Typeset: {
            latex: string;
            text: string;
        };
        /** @description In bytes. */
        Usage: {
            /** Format: int64 */
            attachments: number;
            /** Format: int64 */
            backups: number;
            /**
             * Format: int64
             * @description What clearing the cache would free.
             */
            cache: number;
            /** Format: int64 */
            exports: number;
            /**
             * Format: int64
             * @description On the data directory's disk.
             */
            free: number;
            /** Format: int64 */
            models: number;
            /** Format: int64 */
            plugins: number;
            /** Format: int64 */
            reports: number;
            /** Format: int64 */
            runs: number;
            /**
             * Format: int64
             * @description The whole data directory.
             */
            total: number;
        };
        /** @description A column in use. */
        Variable: {
            /** @description As the person wrote it, with its unit: `Body Mass (g)`. */
            label: string;
            /** @description A safe identifier: its name in formulas and in clean tables. */
            name: string;
            unit?: string | null;
        };
        Verdict: components["schemas"]["Score"] & {
            finding?: components["schemas"]["Finding"] | null;
            law?: components["schemas"]["Law"] | null;
            /**
             * Format: int32
             * @description How often this table's sealed rows have been scored, by this run and by others.
             */
            looks: number;
            outcome: components["schemas"]["Outcome"];
            problem?: components["schemas"]["Problem"] | null;
            /** @description Whether it rests on one holdout of too few rows, or of too few of some class. */
            provisional: boolean;
            reason?: components["schemas"]["Reason"] | null;
        };
        /** @description What was checked and found whole. Damage is an error that names the place. */
        Verification: {
            /** @description Private ones included. */
            artifacts: number;
            /**
             * Format: int64
             * @description The event at which the chain had the digest that was asked about.
             */
            digest_at?: number | null;
            /** Format: int64 */
            events: number;
            log_digest: components["schemas"]["Digest"];
            run_id: components["schemas"]["RunId"];
            state: components["schemas"]["State"];
            /**
             * Format: int64
             * @description Bytes of an unfinished write after the last event. Resuming sets them aside.
             */
            torn_bytes: number;
        };
        /** @enum {string} */
        Visibility: "public" | "evaluator_private";
        Written: {
            path: string;
        };
        /** @description A ZIP on this machine, or an upload. */
        Zip: {
            attachment?: string | null;
            path?: string | null;
        };
        /** @enum {string} */
        ZipKind: "backup" | "export";
        /** @description What was checked and found whole. Damage is an error that names the place. */
        ZipVerification: {
            /** @description Runs that were damaged already when they were backed up. */
            damaged_runs: components["schemas"]["RunId"][];
            files: number;
            kind: components["schemas"]["ZipKind"];
            log_digest?: components["schemas"]["Digest"] | null;
            runs: components["schemas"]["RunId"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type AccessRole = components['schemas']['AccessRole'];
export type Action = components['schemas']['Action'];
export type Activity = components['schemas']['Activity'];
export type Alternative = components['schemas']['Alternative'];
export type Answer = components['schemas']['Answer'];
export type Application = components['schemas']['Application'];
export type Artifact = components['schemas']['Artifact'];
export type ArtifactId = components['schemas']['ArtifactId'];
export type Attached = components['schemas']['Attached'];
export type BackupFile = components['schemas']['BackupFile'];
export type Budget = components['schemas']['Budget'];
export type Call = components['schemas']['Call'];
export type CapabilityDetail = components['schemas']['CapabilityDetail'];
export type CapabilitySpec = components['schemas']['CapabilitySpec'];
export type CardColumn = components['schemas']['CardColumn'];
export type Category = components['schemas']['Category'];
export type CellText = components['schemas']['CellText'];
export type Check = components['schemas']['Check'];
export type Cleared = components['schemas']['Cleared'];
export type Code = components['schemas']['Code'];
export type ColumnKind = components['schemas']['ColumnKind'];
export type ColumnOutline = components['schemas']['ColumnOutline'];
export type Compared = components['schemas']['Compared'];
export type ComparedKind = components['schemas']['ComparedKind'];
export type Comparison = components['schemas']['Comparison'];
export type ComparisonRow = components['schemas']['ComparisonRow'];
export type ComparisonSection = components['schemas']['ComparisonSection'];
export type Compute = components['schemas']['Compute'];
export type ComputeKind = components['schemas']['ComputeKind'];
export type Contract = components['schemas']['Contract'];
export type CostMeter = components['schemas']['CostMeter'];
export type Credential = components['schemas']['Credential'];
export type Criterion = components['schemas']['Criterion'];
export type DecimalMark = components['schemas']['DecimalMark'];
export type Decision = components['schemas']['Decision'];
export type DefaultProfile = components['schemas']['DefaultProfile'];
export type Destination = components['schemas']['Destination'];
export type Digest = components['schemas']['Digest'];
export type Domain = components['schemas']['Domain'];
export type Edge = components['schemas']['Edge'];
export type Entry = components['schemas']['Entry'];
export type Event = components['schemas']['Event'];
export type EventPage = components['schemas']['EventPage'];
export type EventView = components['schemas']['EventView'];
export type Example = components['schemas']['Example'];
export type Exchange = components['schemas']['Exchange'];
export type Executable = components['schemas']['Executable'];
export type Failure = components['schemas']['Failure'];
export type Finding = components['schemas']['Finding'];
export type Fix = components['schemas']['Fix'];
export type Goal = components['schemas']['Goal'];
export type Health = components['schemas']['Health'];
export type Holdout = components['schemas']['Holdout'];
export type HoldoutRequest = components['schemas']['HoldoutRequest'];
export type Input = components['schemas']['Input'];
export type InputSource = components['schemas']['InputSource'];
export type Interface = components['schemas']['Interface'];
export type Intervention = components['schemas']['Intervention'];
export type Job = components['schemas']['Job'];
export type JobCounts = components['schemas']['JobCounts'];
export type JobHandle = components['schemas']['JobHandle'];
export type JobId = components['schemas']['JobId'];
export type JobLog = components['schemas']['JobLog'];
export type JobState = components['schemas']['JobState'];
export type Keeping = components['schemas']['Keeping'];
export type KeychainStatus = components['schemas']['KeychainStatus'];
export type Law = components['schemas']['Law'];
export type Lease = components['schemas']['Lease'];
export type LeftOutColumn = components['schemas']['LeftOutColumn'];
export type LeftOutRows = components['schemas']['LeftOutRows'];
export type Likeness = components['schemas']['Likeness'];
export type Limits = components['schemas']['Limits'];
export type Lineage = components['schemas']['Lineage'];
export type MeterF64 = components['schemas']['Meter_f64'];
export type MeterU32 = components['schemas']['Meter_u32'];
export type MeterU64 = components['schemas']['Meter_u64'];
export type ModelCard = components['schemas']['ModelCard'];
export type ModelProfile = components['schemas']['ModelProfile'];
export type ModelUsage = components['schemas']['ModelUsage'];
export type Move = components['schemas']['Move'];
export type Moved = components['schemas']['Moved'];
export type Outcome = components['schemas']['Outcome'];
export type Overview = components['schemas']['Overview'];
export type Parameter = components['schemas']['Parameter'];
export type Permissions = components['schemas']['Permissions'];
export type PluginAction = components['schemas']['PluginAction'];
export type PluginContents = components['schemas']['PluginContents'];
export type PluginDetail = components['schemas']['PluginDetail'];
export type PluginOrigin = components['schemas']['PluginOrigin'];
export type PluginState = components['schemas']['PluginState'];
export type PluginSummary = components['schemas']['PluginSummary'];
export type PluginUpdate = components['schemas']['PluginUpdate'];
export type Preview = components['schemas']['Preview'];
export type Prices = components['schemas']['Prices'];
export type Problem = components['schemas']['Problem'];
export type Proposal = components['schemas']['Proposal'];
export type ProviderInfo = components['schemas']['ProviderInfo'];
export type Publication = components['schemas']['Publication'];
export type Range = components['schemas']['Range'];
export type Reason = components['schemas']['Reason'];
export type ReasonerKind = components['schemas']['ReasonerKind'];
export type ReasonerSpec = components['schemas']['ReasonerSpec'];
export type Reproduction = components['schemas']['Reproduction'];
export type Restored = components['schemas']['Restored'];
export type RowCounts = components['schemas']['RowCounts'];
export type RunId = components['schemas']['RunId'];
export type RunResult = components['schemas']['RunResult'];
export type RunSummary = components['schemas']['RunSummary'];
export type Score = components['schemas']['Score'];
export type Solver = components['schemas']['Solver'];
export type Spending = components['schemas']['Spending'];
export type State = components['schemas']['State'];
export type Status = components['schemas']['Status'];
export type Step = components['schemas']['Step'];
export type Storage = components['schemas']['Storage'];
export type Study = components['schemas']['Study'];
export type TableOutline = components['schemas']['TableOutline'];
export type TableStudy = components['schemas']['TableStudy'];
export type Task = components['schemas']['Task'];
export type Term = components['schemas']['Term'];
export type Tool = components['schemas']['Tool'];
export type ToolTask = components['schemas']['ToolTask'];
export type Typeset = components['schemas']['Typeset'];
export type Usage = components['schemas']['Usage'];
export type Variable = components['schemas']['Variable'];
export type Verdict = components['schemas']['Verdict'];
export type Verification = components['schemas']['Verification'];
export type Visibility = components['schemas']['Visibility'];
export type Written = components['schemas']['Written'];
export type Zip = components['schemas']['Zip'];
export type ZipKind = components['schemas']['ZipKind'];
export type ZipVerification = components['schemas']['ZipVerification'];
export type $defs = Record<string, never>;
export interface operations {
    attach: {
        parameters: {
            query: {
                /** @description The file's name. Its ending says how to read it. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attached"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    attach_folder: {
        parameters: {
            query: {
                /** @description The file's name. Its ending says how to read it. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "multipart/form-data": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attached"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    capabilities: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ProviderInfo"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    comparison: {
        parameters: {
            query: {
                /** @description Up to 20 ids, parted by commas. */
                runs: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Comparison"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    preview: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Study"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Preview"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    propose: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Study"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    set_default: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["DefaultProfile"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    examples: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Example"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    example: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Health"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    keychain: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeychainStatus"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    profiles: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    save_profile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ReasonerSpec"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    delete_profile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    save_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Credential"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    delete_key: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelProfile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    test_profile: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                name: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ModelUsage"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    openapi: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    plugins: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    install_zip: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/zip": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    plugin: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginDetail"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    uninstall: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            204: {
                headers: {
                    [name: string]: unknown;
                };
                content?: never;
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    disable: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    enable: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    install: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    update: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PluginSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    list: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    start: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Study"];
            };
        };
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    summary: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    archive: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    artifacts: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Artifact"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    content: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
                /** @description An artifact's id, or a name for the newest of that name. */
                artifact: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    cancel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    contract: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Contract"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    events: {
        parameters: {
            query?: {
                /** @description Start after this many; 0 if left out. */
                after?: number;
                /** @description At most this many; 1,000 if left out, and never over 10,000. */
                limit?: number;
            };
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["EventPage"];
                    "text/event-stream": string;
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    exchanges: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Exchange"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    download_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/zip": string;
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    intervene: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Intervention"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    jobs: {
        parameters: {
            query?: {
                /** @description Start after this many; 0 if left out. */
                after?: number;
                /** @description At most this many; 1,000 if left out, and never over 10,000. */
                limit?: number;
            };
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Job"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    job_log: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
                job: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["JobLog"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    lineage: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Lineage"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    overview: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Overview"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    pause: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reproduce: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    reproduction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reproduction"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    resume: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RunSummary"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    study: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    verify: {
        parameters: {
            query?: {
                /** @description A digest of the log noted earlier, which the chain must pass through. */
                digest?: string;
            };
            header?: never;
            path: {
                /** @description The run's id, or a unique prefix of it. */
                id: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Verification"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    storage: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Storage"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    backups: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["BackupFile"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    back_up: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Written"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    clear_cache: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Cleared"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    move_data: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Destination"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Moved"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    restore: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Zip"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Restored"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    verify_zip: {
        parameters: {
            query?: {
                /** @description A digest of the log noted earlier, which the chain must pass through. */
                digest?: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Zip"];
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ZipVerification"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    read_study: {
        parameters: {
            query: {
                /** @description The file's name. Its ending says how to read it. */
                name: string;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Study"];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
    tasks: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Task"][];
                };
            };
            /** @description What is wrong, and what to do. */
            default: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Failure"];
                };
            };
        };
    };
}
