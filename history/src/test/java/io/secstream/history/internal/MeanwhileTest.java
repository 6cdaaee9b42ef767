package io.secstream.history.internal;

import static io.secstream.history.internal.KeptResultsTest.daily;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.MessageLite;
import io.secstream.history.internal.HistoryRig.Engine;
import io.secstream.history.internal.keys.KeyCalls;
import io.secstream.history.internal.keys.Owner;
import io.secstream.history.internal.query.HistoryQuery;
import io.secstream.history.internal.results.ResultKeeper;
import io.secstream.history.internal.store.Database;
import io.secstream.history.internal.store.HistoryReader;
import io.secstream.protocol.internal.history.HistoryClient;
import io.secstream.protocol.internal.history.HistoryRoute;
import io.secstream.protocol.internal.keys.client.Route;
import io.secstream.protocol.internal.plan.Scheme;
import io.secstream.protocol.internal.result.Result;
import io.secstream.protocol.internal.wire.HistoryBatch;
import io.secstream.protocol.internal.wire.KeptField;
import io.secstream.protocol.internal.wire.OrderNode;
import io.secstream.protocol.internal.wire.OrderRequest;
import io.secstream.protocol.internal.wire.PlaceRequest;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another process acts at a chosen moment between two calls of a query or a writer. */
class MeanwhileTest {
  @TempDir Path folder;

  @Test
  void aWriterThatLagsCannotUndoARevisionBetweenTwoPagesOfAnother() {
    try (HistoryRig rig = rig(KeptResultsTest.APP)) {
      // Each asks the key manager once to start, once for a pass, and once for each page.
      ResultKeeper lagging =
          rig.keeper(
              before(
                  Route.HISTORY,
                  rig.operator::call,
                  at(
                      4,
                      () -> {
                        throw new IllegalStateException("killed");
                      })));
      Runnable firstPage =
          () -> assertThatThrownBy(() -> lagging.keep(twoPages(daily(0, "ada", 0, "1")), "1"));

      rig.keeper(before(Route.HISTORY, rig.operator::call, at(4, firstPage)))
          .keep(twoPages(daily(0, "ada", 1, "2")), "2");

      assertThat(rig.keeper().bookmark()).isEqualTo("2");
      assertThat(rig.ask("SELECT total FROM daily").rows()).containsExactly("2.00");
    }
  }

  @Test
  void aWriterThatWasKilledBetweenTwoPagesIsFollowedFromItsBookmark() {
    try (HistoryRig rig = rig(KeptResultsTest.APP)) {
      rig.keeper().keep(List.of(), "1");
      ResultKeeper killed =
          rig.keeper(
              before(
                  Route.HISTORY,
                  rig.operator::call,
                  at(
                      4,
                      () -> {
                        throw new IllegalStateException("killed");
                      })));
      assertThatThrownBy(() -> killed.keep(twoPages(daily(0, "ada", 0, "1")), "2"))
          .hasMessage("killed");

      ResultKeeper next = rig.keeper();
      assertThat(next.bookmark()).isEqualTo("1");
      next.keep(List.of(daily(0, "ada", 0, "1")), "2");

      assertThat(rig.ask("SELECT COUNT(*), SUM(total) FROM daily").rows())
          .containsExactly("1|1.00");
    }
  }

  /** So many windows take several calls. The last result goes to a part of another layout. */
  @Test
  void aResultThatIsRevisedBetweenTwoCallsIsNotLost() {
    try (HistoryRig rig = rig(KeptResultsTest.APP)) {
      ResultKeeper keeper = rig.keeper();
      keeper.keep(
          IntStream.of(0, 250, 300, 550).mapToObj(day -> daily(day, "ada", 0, "1")).toList(), "1");
      keeper.keep(List.of(daily(1, "ada", 0, "1").failed("early")), "2");
      Runnable revise = () -> keeper.keep(List.of(daily(550, "ada", 1, "1").failed("late")), "3");

      HistoryRig.Answer answer =
          HistoryRig.ask(
              owner(rig, at(1, revise)),
              "SELECT SUM(total) FROM daily GROUP BY FLOOR(row_time TO HOUR)");

      assertThat(answer.rows())
          .containsExactly(
              "1.00", "!a result had failed: early", "1.00", "1.00", "!a result had failed: late");
    }
  }

  @Test
  void anUpgradeAfterTheStatementWasReadCostsNoDecimals() {
    try (HistoryRig rig = rig(Ward.APP)) {
      rig.send(List.of(Map.of("person", "ada", "ts", Ward.START, "kcal", 1)));
      Owner owner = rig.owner();
      HistoryQuery query =
          new HistoryQuery(owner.service(), owner, "SELECT SUM(kcal) FROM beats", true);
      rig.upgrade(Ward.APP.replace("scale: 2, min: -50", "scale: 4, min: -50"));
      rig.send(
          List.of(Map.of("person", "ada", "ts", Ward.START, "kcal", new BigDecimal("0.0001"))));

      assertThat(HistoryRig.run(query).rows()).containsExactly("1.0001");
    }
  }

  /** A re-keying of many small parts would otherwise have a query start anew for each. */
  @Test
  void theOrderOfAPartThatHasGoneIsEmpty() {
    try (HistoryRig rig = rig(Ward.APP)) {
      rig.send(List.of(Map.of("person", "cy", "ts", Ward.START, "skin", 9)));
      long gone = rig.parts().get(0).getId();
      rig.rotate();
      rig.rekey();
      HistoryClient service = rig.owner().service();
      OrderRequest.Builder request =
          OrderRequest.newBuilder().setPart(gone).setIndex(KeptField.Index.MOPE);

      assertThat(service.call(HistoryRoute.ORDER, request.addPaths("").build()).getNodesList())
          .containsExactly(OrderNode.getDefaultInstance());
      assertThat(
              service
                  .call(HistoryRoute.PLACE, PlaceRequest.newBuilder().setPart(gone).build())
                  .getVersion())
          .isZero();
    }
  }

  @Test
  void aPartThatIsEmptiedBeforeItsOrderIsAskedForCountsOnce() {
    try (HistoryRig rig = rig(Ward.APP)) {
      List<HistoryBatch> buffered =
          rig.encrypt(List.of(Map.of("person", "ada", "ts", Ward.START, "skin", 1, "bpm", 61)));
      rig.send(List.of(Map.of("person", "ada", "ts", Ward.START, "skin", 2, "bpm", 62)));
      rig.rotate();
      rig.rekey();
      rig.store(buffered);

      assertThat(
              HistoryRig.ask(
                      owner(rig, at(1, rig::rekey)),
                      "SELECT COUNT(*), MIN(bpm) FROM beats WHERE skin > 0")
                  .rows())
          .containsExactly("2|61");
    }
  }

  @ParameterizedTest
  @EnumSource(Engine.class)
  void severalServicesCanStartOnAnEmptyDatabase(Engine engine) throws Exception {
    String url =
        engine == Engine.SQLITE
            ? "jdbc:sqlite:" + folder.resolve("history.db")
            : Postgres.newDatabase();
    ExecutorService threads = Executors.newCachedThreadPool();
    CyclicBarrier together = new CyclicBarrier(4);
    Callable<Integer> start =
        () -> {
          together.await();
          try (Database database = new Database(url)) {
            return new HistoryReader(database, "ward").inventory(shelf -> true).getPartsCount();
          }
        };
    try {
      for (Future<Integer> parts : threads.invokeAll(Collections.nCopies(4, start))) {
        assertThat(parts.get()).isZero();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private HistoryRig rig(String app) {
    return new HistoryRig(folder, Engine.SQLITE, Scheme.SAHE, app);
  }

  /** One that runs the action before it asks for a part's key. */
  private static Owner owner(HistoryRig rig, Runnable action) {
    return new Owner(before(Route.HISTORY_KEY, rig.trusted::call, action), "ward", rig.address);
  }

  private static KeyCalls before(Route<?, ?> watched, KeyCalls keyManager, Runnable action) {
    return new KeyCalls() {
      @Override
      public <Q extends MessageLite, A extends MessageLite> A call(Route<Q, A> route, Q request) {
        if (route.equals(watched)) {
          action.run();
        }
        return keyManager.call(route, request);
      }
    };
  }

  private static Runnable at(int turn, Runnable action) {
    AtomicInteger turns = new AtomicInteger();
    return () -> {
      if (turns.incrementAndGet() == turn) {
        action.run();
      }
    };
  }

  /** The others are withdrawals, which are the quickest to encrypt. */
  private static List<Result> twoPages(Result first) {
    return Stream.concat(
            Stream.of(first),
            IntStream.range(0, 256).mapToObj(i -> KeptResultsTest.withdrawn(0, "other-" + i)))
        .toList();
  }
}
