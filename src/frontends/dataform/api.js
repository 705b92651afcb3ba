// Dataform's API, as far as it shapes SQL. This runs in the sandbox before any of the project's code.
// Its value is a function from the host's loader to the steps that the host calls. Each takes and gives a string.

/**
 * @typedef {Record<string, any>} Config
 * @typedef {{database?: string, schema?: string, name: string}} Target
 * @typedef {(module: {exports: any}, exports: any, require: (name: string) => any, file: string, folder: string) => void} Module
 * @typedef {{kind: string, config: Config, file: string, stack: string, query?: any, where?: any, preOps: any[],
 *   postOps: any[], sections?: (context: object, section: string) => string[], target?: Target,
 *   testsFunction?: boolean}} Action
 */

/** @param {(path: string) => Module | undefined} load */
(load) => {
  // The project's code may replace any of these.
  const { parse, stringify } = JSON;
  const globals = /** @type {Record<string, any>} */ (globalThis);

  /** @type {Action[]} */
  const actions = [];
  /** @type {Map<string, Action[]>} */
  const byName = new Map();
  // The JSON pairs of an action's name and its file, which is run only if `ref` asks for that name. Few are asked
  // for, so they are not parsed.
  let leftOut = "";
  /** @type {Set<string>} */
  const askedFor = new Set();
  let listed = 0;
  /** @type {Map<string, {exports: any}>} */
  const modules = new Map();
  /** @type {Config} */
  const includes = {};
  /** @type {Config} */
  let settings = {};
  let currentFile = "";
  let mostActions = 0;
  let readsClock = false;
  const options = [
    "partitionBy",
    "clusterBy",
    "updatePartitionFilter",
    "incrementalPredicates",
    "requirePartitionFilter",
    "additionalOptions",
  ];

  /** @param {string} path */
  function normalized(path) {
    const parts = [];
    for (const part of path.split("/")) {
      if (part === ".." && parts.pop() === undefined) throw new Error(`"${path}" lies outside the project`);
      if (part !== ".." && part !== "." && part !== "") parts.push(part);
    }
    return parts.join("/");
  }

  /** @param {string} path */
  const folderOf = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

  /** @param {string} path */
  function moduleAt(path) {
    let module = modules.get(path);
    const run = module ? undefined : load(path);
    if (!run) return module;
    module = { exports: {} };
    modules.set(path, module);
    try {
      run.call(module.exports, module, module.exports, requireFrom(path), path, folderOf(path));
    } catch (error) {
      modules.delete(path);
      throw error;
    }
    return module;
  }

  /**
   * @param {string} path
   * @returns {{exports: any} | undefined}
   */
  function moduleNamed(path, followsMain = true) {
    const file = moduleAt(path) ?? moduleAt(`${path}.js`) ?? moduleAt(`${path}.json`);
    const main = file || !followsMain ? undefined : moduleAt(normalized(`${path}/package.json`))?.exports.main;
    return (
      file ?? (main && moduleNamed(normalized(`${path}/${main}`), false)) ?? moduleAt(normalized(`${path}/index.js`))
    );
  }

  const pathModule = {
    sep: "/",
    dirname: folderOf,
    join: (/** @type {string[]} */ ...parts) => normalized(parts.join("/")),
    extname: (/** @type {string} */ path) => /\.[^./]*$/.exec(path)?.[0] ?? "",
    basename: (/** @type {string} */ path, ending = "") => {
      const name = path.slice(path.lastIndexOf("/") + 1);
      return ending && name.endsWith(ending) ? name.slice(0, -ending.length) : name;
    },
  };

  /** @param {string} file */
  function requireFrom(file) {
    return (/** @type {string} */ name) => {
      if (name === "@dataform/core") return { session: globals.dataform, version: "3.0.69" };
      if (name === "path") return pathModule;
      if (name.startsWith("/")) throw new Error(`"${name}" lies outside the project`);
      const places = [`${folderOf(file)}/${name}`];
      if (!name.startsWith(".")) {
        places.pop();
        for (let folder = folderOf(file); folder; folder = folderOf(folder))
          places.push(`${folder}/node_modules/${name}`);
        places.push(`node_modules/${name}`, name);
      }
      for (const place of places) {
        const module = moduleNamed(normalized(place));
        if (module) return module.exports;
      }
      throw new Error(`the module "${name}" is not in the project or its installed packages`);
    };
  }

  /** Two runs with different clocks show which text depends on the clock. @param {number} time */
  function setClock(time) {
    const now = () => {
      readsClock = true;
      return time;
    };
    globals.Date = new Proxy(Date, {
      construct: (real, given, made) => Reflect.construct(real, given.length > 0 ? given : [now()], made),
      apply: (real) => new real(now()).toString(),
    });
    Date.now = now;
    Date.prototype.constructor = globals.Date;
    let state = 1;
    Math.random = () => {
      state = (state * 48271 + (now() % 65521)) % 2147483647;
      return state / 2147483647;
    };
  }

  /**
   * @param {string} kind
   * @param {Config} config
   */
  function add(kind, config) {
    if (actions.length === mostActions) throw new Error(`the project is past the limit of ${mostActions} actions`);
    /** @type {Action} */
    const action = {
      kind,
      config: { ...config },
      file: currentFile,
      stack: String(new Error().stack),
      preOps: [],
      postOps: [],
    };
    actions.push(action);
    return action;
  }

  /** The setters that an action's chain and its context share. Others do nothing. @param {Action} action */
  function setters(action) {
    /** @type {Record<string, (value: any) => unknown>} */
    const methods = {
      config: (config) => Object.assign(action.config, config),
      query: (query) => Object.assign(action, { query }),
      queries: (query) => Object.assign(action, { query }),
      where: (where) => Object.assign(action, { where }),
      preOps: (operations) => action.preOps.push(operations),
      postOps: (operations) => action.postOps.push(operations),
      disabled: (disabled = true) => Object.assign(action.config, { disabled }),
    };
    // It replaces every option, also those that stood at the top level.
    methods.bigquery = (bigquery) => {
      for (const key of options) delete action.config[key];
      action.config.bigquery = bigquery;
    };
    methods.jitCode = () => Object.assign(action.config, { isJit: true });
    for (const key of ["type", "uniqueKey", "database", "schema", "dataset", "assertions"]) {
      methods[key] = (value) => Object.assign(action.config, { [key]: value });
    }
    return methods;
  }

  /**
   * @param {object} known
   * @param {Action} action
   * @param {(self: object) => unknown} result
   */
  function withSetters(known, action, result) {
    const methods = setters(action);
    return new Proxy(known, {
      get: (own, key, self) => {
        if (typeof key === "symbol" || key in own || key === "then" || key === "toJSON") return Reflect.get(own, key);
        return (/** @type {unknown} */ value) => {
          methods[key]?.(value);
          return result(self);
        };
      },
    });
  }

  /** @param {string} kind */
  function definer(kind) {
    return (/** @type {string} */ name, /** @type {any} */ given) => {
      const isConfig = typeof given === "object" && !Array.isArray(given);
      const action = add(kind, { name, ...(isConfig ? given : {}) });
      if (!isConfig) action.query = given;
      return withSetters({ getTarget: () => targetOf(action) }, action, (self) => self);
    };
  }

  /** As it is written, without the project's prefix and suffixes. @param {Action} action */
  function targetOf({ config, kind }) {
    const usual = kind === "assertion" ? settings.assertionSchema : undefined;
    return {
      database: config.database ?? config.project ?? settings.defaultDatabase,
      schema: config.schema ?? config.dataset ?? usual ?? settings.defaultSchema,
      name: String(config.name),
    };
  }

  /** @param {Action} action */
  function finalTarget(action) {
    const target = targetOf(action);
    const joined = (/** @type {unknown[]} */ ...parts) => parts.filter(Boolean).join("_");
    if (action.kind === "declaration") return target;
    return {
      database: target.database && joined(target.database, settings.databaseSuffix),
      schema: joined(target.schema, settings.schemaSuffix),
      name: joined(settings.tablePrefix, target.name),
    };
  }

  /** @param {Target} target */
  const spelled = ({ database, schema, name }) => `\`${[database, schema, name].filter(Boolean).join(".")}\``;

  function listNewActions() {
    for (const action of actions.slice(listed)) {
      action.target = finalTarget(action);
      const { name } = targetOf(action);
      byName.set(name, [...(byName.get(name) ?? []), action]);
    }
    listed = actions.length;
  }

  /** @param {string} name */
  function runLeftOut(name) {
    if (askedFor.has(name)) return;
    askedFor.add(name);
    const start = `\n[${stringify(name)},`;
    for (let at = leftOut.indexOf(start); at >= 0; at = leftOut.indexOf(start, at + 1)) {
      currentFile = parse(leftOut.slice(at, leftOut.indexOf("\n", at + 1)))[1];
      moduleAt(currentFile);
      listNewActions();
    }
  }

  /** One that is not found may be in a file that could not be run, and keeps its name. @param {any[]} given */
  function resolve(...given) {
    const [first] = given;
    const parts = [...(Array.isArray(first) ? first : given)].reverse();
    const isObject = typeof first === "object" && !Array.isArray(first);
    const wanted = isObject ? first : { name: parts[0], schema: parts[1], database: parts[2] };
    const schema = wanted.schema ?? wanted.dataset;
    const database = wanted.database ?? wanted.project;
    runLeftOut(wanted.name);
    const found = byName.get(wanted.name)?.find((action) => {
      const target = targetOf(action);
      return (!schema || schema === target.schema) && (!database || database === target.database);
    });
    return spelled(
      found?.target ?? targetOf({ kind: "declaration", config: wanted, file: "", stack: "", preOps: [], postOps: [] }),
    );
  }

  /**
   * @param {Action} action
   * @param {boolean} incremental
   */
  function contextOf(action, incremental) {
    const target = action.target ?? finalTarget(action);
    /** @type {Config} */
    const context = withSetters(
      {
        ref: resolve,
        resolve,
        self: () => spelled(target),
        name: () => target.name,
        schema: () => target.schema,
        database: () => target.database,
        incremental: () => incremental,
        when: (/** @type {unknown} */ test, /** @type {unknown} */ yes, no = "") => {
          if (test === context.incremental) action.testsFunction = true;
          return test ? yes : no;
        },
        apply: (/** @type {unknown} */ value) => (typeof value === "function" ? value(context) : value),
      },
      action,
      () => "",
    );
    return context;
  }

  /** In the form of `dataform compile --json`. @param {Action} action */
  function head(action) {
    const { config } = action;
    /** @type {Config} */
    const bigquery = {};
    for (const key of options) bigquery[key] = config.bigquery?.[key] || config[key];
    const strategy = ["", "MERGE", "INSERT_OVERWRITE"][config.incrementalStrategy] ?? config.incrementalStrategy;
    return {
      type: action.kind === "table" ? (config.type ?? "view") : action.kind,
      target: action.target,
      fileName: action.file,
      reference: stringify([targetOf(action).name, action.file]),
      disabled: Boolean(config.disabled),
      materialized: Boolean(config.materialized),
      uniqueKey: config.uniqueKey,
      incrementalStrategy: strategy ? String(strategy).toUpperCase() : undefined,
      onSchemaChange: config.onSchemaChange,
      protected: config.protected,
      bigquery,
      assertedKey: config.assertions?.uniqueKey,
      nonNull: config.assertions?.nonNull,
      hasAssertions: Object.values(config.assertions ?? {}).some((list) => list?.length > 0),
      tested: action.kind === "test" ? String(config.dataset?.name ?? config.dataset) : undefined,
      writtenName: targetOf(action).name,
      settingNames: Object.keys(config),
      optionNames: Object.keys(config.bigquery ?? {}),
      testsFunction: action.testsFunction,
      misspeltKey: Object.keys({ ...config, ...config.bigquery }).find(
        (key) =>
          /^(updatePart|uniqueKey|incrementalPred|partitionBy)/i.test(key) && key !== "uniqueKey" && !(key in bigquery),
      ),
      stack: action.stack,
      listedIn: config.listedIn,
    };
  }

  /**
   * @param {Action} action
   * @param {boolean} incremental
   */
  function textsOf(action, incremental) {
    const context = contextOf(action, incremental);
    // As in Dataform, `where` does not know that the run is incremental.
    const plainContext = contextOf(action, false);
    const { sections, config, preOps, postOps } = action;
    if (config.isJit) throw new Error("`jitCode` makes its query only when the action runs");
    // What the query adds through its context belongs to this rendering alone.
    Object.assign(action, { preOps: [...preOps], postOps: [...postOps] });
    const texts = (/** @type {unknown[]} */ parts) => parts.flatMap((part) => context.apply(part) ?? []).map(String);
    const result = sections
      ? { values: { where: sections(plainContext, "where") } }
      : { query: texts([action.query]), where: plainContext.apply(action.where) };
    for (const name of sections ? ["query", "preOps", "postOps"] : [])
      Object.assign(result.values ?? {}, { [name]: sections?.(context, name) });
    // A `js` block runs once for each section.
    const once = (/** @type {string[]} */ list) => (sections ? [...new Set(list)] : list);
    const operations = {
      preOps: once(texts([config.preOperations, ...action.preOps])),
      postOps: once(texts([config.postOperations, ...action.postOps])),
    };
    Object.assign(action, { preOps, postOps });
    return { ...result, ...operations };
  }

  /** @param {string} path */
  function defineListed(path) {
    const kinds = {
      table: "table",
      view: "view",
      incrementalTable: "incremental",
      operation: "operations",
      declaration: "declaration",
    };
    for (const [index, entry] of (moduleAt(path)?.exports.asJson?.actions ?? []).entries()) {
      for (const [key, type] of Object.entries(kinds)) {
        const config = entry?.[key];
        if (!config) continue;
        const file = config.filename ? normalized(`${folderOf(path)}/${config.filename}`) : path;
        const name = pathModule.basename(file, pathModule.extname(file));
        const action = add(kindOf(type), { name, ...config, type, listedIn: { path, index, key } });
        action.file = file;
        action.query = () => requireFrom(path)(file).query;
      }
    }
  }

  /** @param {string} type */
  const kindOf = (type) => (["table", "view", "incremental"].includes(type) ? "table" : type);

  const api = {
    publish: definer("table"),
    operate: definer("operations"),
    assert: definer("assertion"),
    test: definer("test"),
    declare: (/** @type {Config} */ config) => definer("declaration")(config.name, config),
    notebook: (/** @type {Config} */ config) => definer("notebook")(config.name, config),
  };

  return {
    /** @param {string} json */
    start(json) {
      const given = parse(json);
      const file = given.settings ?? {};
      const vars = Object.entries({ ...file.vars, ...given.vars }).map(([key, value]) => [key, String(value)]);
      settings = {
        warehouse: "bigquery",
        defaultDatabase: file.defaultProject ?? file.defaultDatabase,
        defaultSchema: file.defaultDataset ?? file.defaultSchema,
        assertionSchema: file.defaultAssertionDataset ?? file.assertionSchema,
        defaultLocation: file.defaultLocation,
        databaseSuffix: file.projectSuffix ?? file.databaseSuffix,
        schemaSuffix: file.datasetSuffix ?? file.schemaSuffix,
        tablePrefix: file.namePrefix ?? file.tablePrefix,
        vars: Object.fromEntries(vars),
      };
      mostActions = given.mostActions;
      setClock(given.clock);
      const silent = () => {};
      const getContents = () => "";
      Object.assign(globals, api, {
        global: globals,
        console: new Proxy({}, { get: () => silent }),
        getContents,
        jitData: silent,
        dataform: { ...api, projectConfig: settings, resolve, getContents, jitData: silent, actions },
        /**
         * What a SQLX file is turned into calls this.
         * @param {Config} config
         * @param {Action["sections"]} sections
         */
        defineSqlx(config, sections) {
          add(kindOf(config.type), config).sections = sections;
        },
      });
      return "";
    },

    /** @param {string} path */
    include(path) {
      currentFile = path;
      includes[pathModule.basename(path, ".js")] = moduleAt(path)?.exports;
      return "";
    },

    /** Includes do not see each other, except through `require` or when they are called later. */
    shareIncludes() {
      Object.assign(globals, includes, api);
      return "";
    },

    /** @param {string} path */
    define(path) {
      currentFile = path;
      if (path.endsWith(".yaml")) defineListed(path);
      else moduleAt(path);
      return "";
    },

    /** @param {string} pairs */
    list(pairs) {
      listNewActions();
      askedFor.clear();
      leftOut = pairs;
      return stringify(actions.map(head));
    },

    /** @param {string} index */
    render(index) {
      const action = actions[Number(index)];
      const incremental = action.config.type === "incremental";
      const texts = textsOf(action, incremental);
      // The query may have changed the options.
      return stringify({
        ...texts,
        config: head(action),
        firstBuild: incremental ? textsOf(action, false) : undefined,
      });
    },

    readsClock: () => String(readsClock),
  };
};
