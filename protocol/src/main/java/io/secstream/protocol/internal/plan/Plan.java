package io.secstream.protocol.internal.plan;

import io.secstream.protocol.internal.query.Gather;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The compiler's output: plain data from which every tier runs its part. Each source has one cloud
 * stage, whose input is its contract's topic.
 */
public record Plan(
    String app,
    ZoneId timezone,
    List<Source> sources,
    List<TablePlan> tables,
    List<Stage> stages,
    List<Constant> constants,
    Lineage lineage,
    HistoryPlan history) {

  public Plan {
    sources = List.copyOf(sources);
    tables = List.copyOf(tables);
    stages = List.copyOf(stages);
    constants = List.copyOf(constants);
  }

  /** An app's first plan. */
  public Plan(
      String app,
      ZoneId timezone,
      List<Source> sources,
      List<TablePlan> tables,
      List<Stage> stages,
      List<Constant> constants) {
    this(app, timezone, sources, tables, stages, constants, Lineage.NONE, HistoryPlan.NONE);
  }

  public Plan with(Lineage other) {
    return new Plan(app, timezone, sources, tables, stages, constants, other, history);
  }

  public Plan keeping(HistoryPlan other) {
    return new Plan(app, timezone, sources, tables, stages, constants, lineage, other);
  }

  /** The same plan with all its contracts in a generation. */
  public Plan inGeneration(int generation) {
    return new Plan(
        app,
        timezone,
        sources.stream()
            .map(
                source ->
                    new Source(
                        source.contract().inGeneration(generation),
                        source.lateness(),
                        source.corrections()))
            .toList(),
        tables.stream()
            .map(
                table ->
                    new TablePlan(
                        table.contract().inGeneration(generation),
                        table.timeField(),
                        table.uniqueFields()))
            .toList(),
        stages,
        constants,
        lineage,
        history);
  }

  /** Whether this is what the compiler gave, with its place among the app's versions added. */
  public boolean isVersionOf(Plan compiled) {
    return PlanJson.write(compiled.inGeneration(generation()).with(lineage))
        .equals(PlanJson.write(this));
  }

  public int version() {
    return lineage.version();
  }

  /** How often upgrades have changed the contracts. */
  public int generation() {
    return sources.get(0).contract().generation();
  }

  /** This plan, and then the earlier ones that still matter. */
  public List<Plan> versions() {
    return Stream.concat(Stream.of(this), lineage.earlier().stream()).toList();
  }

  /** Whether one of its versions keeps a stream, so that the app has a history topic. */
  public boolean keepsReadings() {
    return versions().stream().anyMatch(version -> !version.history.streams().isEmpty());
  }

  /** The version that takes a generation's readings, unless none can come any more. */
  public Optional<Plan> latestOf(int generation) {
    return versions().stream().filter(plan -> plan.generation() == generation).findFirst();
  }

  /** One for each query and vertex. The cloud's copy of a first plan has none. */
  public List<Life> lives() {
    return lineage.lives().isEmpty()
        ? nodes().stream().map(node -> Life.first(node.name(), feedsOf(node))).toList()
        : lineage.lives();
  }

  public Life life(String name) {
    return only(lives(), life -> life.name().equals(name), "query or vertex " + name);
  }

  /** The trusted operator of each query and vertex. */
  public List<Operator> nodes() {
    return stagesIn(Tier.TRUSTED).stream().flatMap(stage -> stage.operators().stream()).toList();
  }

  public Operator node(String name) {
    return only(nodes(), node -> node.name().equals(name), "query or vertex " + name);
  }

  /** The names of the cloud operators whose records a node reads. */
  public List<String> feedsOf(Operator node) {
    return node.gathers().isEmpty()
        ? List.of(node.name())
        : node.gathers().stream()
            .filter(gather -> hasSource(gather.stream()))
            .map(Gather::feed)
            .distinct()
            .toList();
  }

  /**
   * The copy for the cloud: without the trusted tier's work, formulas and, if encryption is on,
   * constants.
   */
  public Plan forCloud() {
    return new Plan(
        app,
        timezone,
        sources.stream()
            .map(
                source ->
                    new Source(
                        source.contract().forCloud(), source.lateness(), source.corrections()))
            .toList(),
        tables.stream().map(TablePlan::forCloud).toList(),
        stagesIn(Tier.CLOUD),
        plaintext() ? constants : List.of(),
        lineage.forCloud(),
        history.forCloud());
  }

  /** Whether encryption is off. */
  public boolean plaintext() {
    return contracts().stream().allMatch(DeviceContract::plaintext);
  }

  /** Those of the streams, and then of the tables. */
  public List<DeviceContract> contracts() {
    return Stream.concat(
            sources.stream().map(Source::contract), tables.stream().map(TablePlan::contract))
        .toList();
  }

  /** The streams that come from outside. Only their topics take readings and marks from there. */
  public List<Source> deviceSources() {
    return sources.stream().filter(source -> !isReencrypted(source.contract().stream())).toList();
  }

  /**
   * Whether a stream has this name. What else an operator reads is another node's rows in the
   * clear.
   */
  public boolean hasSource(String name) {
    return sources.stream().anyMatch(source -> source.contract().stream().equals(name));
  }

  /** Whether this is a cloud vertex whose rows come back as the stream of the same name. */
  public boolean isReencrypted(String name) {
    return hasSource(name)
        && stagesIn(Tier.CLOUD).stream()
            .flatMap(stage -> stage.operators().stream())
            .anyMatch(step -> step instanceof Operator.RunVertex && step.name().equals(name));
  }

  public TablePlan table(String name) {
    return only(tables, table -> table.name().equals(name), "table " + name);
  }

  public DeviceContract contract(String name) {
    return only(contracts(), contract -> contract.stream().equals(name), "stream " + name);
  }

  public List<Stage> stagesIn(Tier tier) {
    return stages.stream().filter(stage -> stage.tier() == tier).toList();
  }

  public Stage stage(String name) {
    return only(stages, stage -> stage.name().equals(name), "stage " + name);
  }

  public Source source(String stream) {
    return only(sources, source -> source.contract().stream().equals(stream), "stream " + stream);
  }

  /** The source whose readings a cloud stage takes. */
  public Source sourceOf(Stage stage) {
    return only(
        sources,
        source -> source.contract().topic().equals(stage.input()),
        "stream for stage " + stage.name());
  }

  /** The devices' streams and the tables that some operator reads, or that history keeps. */
  public Set<String> inputsInUse() {
    Set<String> names = new LinkedHashSet<>();
    stages.forEach(stage -> stage.operators().forEach(operator -> names.add(operator.stream())));
    history.streams().forEach(kept -> names.add(kept.name()));
    names.removeIf(name -> !hasSource(name) || isReencrypted(name));
    stages.forEach(stage -> stage.operators().forEach(operator -> names.addAll(operator.tables())));
    return names;
  }

  /**
   * The column names of each query's and vertex's results, in the plan's order. Those that only
   * earlier definitions had come last.
   */
  public Map<String, List<String>> resultColumns() {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (Lineage.Shape shape : shapes()) {
      columns.merge(
          shape.result(),
          shape.columns(),
          (later, earlier) -> Stream.concat(later.stream(), earlier.stream()).distinct().toList());
    }
    return columns;
  }

  /** Every definition that has given results, latest first. */
  public List<Lineage.Shape> shapes() {
    return lineage.shapes().isEmpty()
        ? lives().stream().map(this::shapeOf).toList()
        : lineage.shapes();
  }

  public Lineage.Shape shapeOf(Life life) {
    return new Lineage.Shape(
        life.result(),
        life.born(),
        columnsOf(node(life.name())),
        life.windows().untilMillis(),
        life.firstRevision());
  }

  /** Where records that did not count are kept. */
  public Topic sideTopic() {
    return Topic.of(app, "side", 1);
  }

  /** Where the cloud finds public keys. */
  public Topic keysTopic() {
    return Topic.of(app, "keys", 1);
  }

  public Topic tablesTopic() {
    return Topic.tables(app);
  }

  /** The changelog of a stage's state. */
  public Topic stateTopic(Stage stage) {
    return Topic.of(app, "state." + stage.name(), stage.input().partitions());
  }

  private static List<String> columnsOf(Operator operator) {
    if (operator instanceof Operator.RunQuery run) {
      return run.query().columns();
    } else if (operator instanceof Operator.PickRows pick) {
      return pick.columns();
    }
    return operator.vertexCode().orElseThrow().outputFields();
  }

  private <T> T only(List<T> items, Predicate<T> wanted, String description) {
    return items.stream()
        .filter(wanted)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("app " + app + " has no " + description));
  }
}
