package io.secstream.protocol.internal.plan;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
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
    List<Constant> constants) {
  public Plan {
    sources = List.copyOf(sources);
    tables = List.copyOf(tables);
    stages = List.copyOf(stages);
    constants = List.copyOf(constants);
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
        plaintext() ? constants : List.of());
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

  /** The devices' streams and the tables that some operator reads. */
  public Set<String> inputsInUse() {
    Set<String> names = new LinkedHashSet<>();
    stages.forEach(stage -> stage.operators().forEach(operator -> names.add(operator.stream())));
    names.removeIf(name -> !hasSource(name) || isReencrypted(name));
    stages.forEach(stage -> stage.operators().forEach(operator -> names.addAll(operator.tables())));
    return names;
  }

  /** The column names of each query's and vertex's results, in the plan's order. */
  public Map<String, List<String>> resultColumns() {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (Stage stage : stagesIn(Tier.TRUSTED)) {
      stage.operators().forEach(operator -> columns.put(operator.name(), columnsOf(operator)));
    }
    return columns;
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
    } else if (operator instanceof Operator.OpenRows open) {
      return open.code().outputFields();
    } else if (operator instanceof Operator.Reencrypt reencrypt) {
      return reencrypt.code().outputFields();
    }
    return ((Operator.RunVertex) operator).code().outputFields();
  }

  private <T> T only(List<T> items, Predicate<T> wanted, String description) {
    return items.stream()
        .filter(wanted)
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("app " + app + " has no " + description));
  }
}
