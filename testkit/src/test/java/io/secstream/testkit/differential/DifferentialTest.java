package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.compiler.internal.Compilation;
import io.secstream.compiler.internal.TopologyCompiler;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.testkit.internal.PlanDriver;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Runs generated apps on ciphertexts, and compares every result with that of H2 on the same data.
 *
 * <p>{@code -Ddifferential.seed=N} runs just the case that a failure names.
 */
class DifferentialTest {
  private static final int CASES = 200;
  private static final int MORE_CASES = 5000;
  private static final int MAX_FAILURES = 5;

  @Test
  void generatedAppsGiveTheOraclesRowsAndLeakNothing() {
    Long chosen = Long.getLong("differential.seed");
    if (chosen != null) {
      run(chosen, 1);
      return;
    }
    Coverage coverage = run(0, CASES);
    assertThat(coverage.reached()).containsAll(Coverage.expected());
    assertThat(coverage.shareOfQueriesWithRows()).isGreaterThan(0.6);
  }

  @Test
  @Tag("long")
  void soDoThousandsMore() {
    assertThat(run(CASES, MORE_CASES).reached()).containsAll(Coverage.expected());
  }

  private static Coverage run(long firstSeed, int count) {
    Coverage coverage = new Coverage();
    List<AssertionError> failures = new ArrayList<>();
    for (long seed = firstSeed;
        seed < firstSeed + count && failures.size() < MAX_FAILURES;
        seed++) {
      try {
        check(seed, coverage);
      } catch (AssertionError failure) {
        failures.add(failure);
      }
    }
    if (!failures.isEmpty()) {
      failures.stream().skip(1).forEach(failures.get(0)::addSuppressed);
      throw failures.get(0);
    }
    System.out.println(count + " cases, " + coverage);
    return coverage;
  }

  private static void check(long seed, Coverage coverage) {
    Dice dice = new Dice(seed);
    Timeline timeline = Timeline.of(dice);
    String description = "";
    try (Oracle oracle = new Oracle(timeline.zone())) {
      GeneratedApp app = GeneratedApp.of(dice, timeline, oracle);
      description = app.description();
      Compilation compilation = TopologyCompiler.compile(app.topology(), app.options());
      LeakAudit.requireNoLeak(app, compilation.plan());
      coverage.add(compilation);

      PlanDriver driver = new PlanDriver(app.topology(), app.options(), app.groups(), seed);
      new Playback(dice, app, driver).run();
      assertThat(driver.setAside()).as("records set aside").isEmpty();

      usePanes(app, driver.plan(), oracle);
      app.queries()
          .forEach(
              (name, query) ->
                  coverage.addQuery(
                      Comparison.requireEqual(name, query, driver.results(name), oracle)));
    } catch (AssertionError | RuntimeException | SQLException e) {
      throw new AssertionError("seed " + seed + ": " + description + "\n" + e.getMessage(), e);
    }
  }

  /** Which version of a table a reading meets depends on its pane: the one fact from the plan. */
  private static void usePanes(GeneratedApp app, Plan plan, Oracle oracle) {
    if (app.tables().stream().anyMatch(Sheets.Table::changes)) {
      for (Sheets.Readings stream : app.streams()) {
        String name = stream.schema().name();
        oracle.set(Sheets.paneOf(name), plan.contract(name).pane().toMillis());
      }
      oracle.recompute();
    }
  }
}
