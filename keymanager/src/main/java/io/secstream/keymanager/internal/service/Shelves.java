package io.secstream.keymanager.internal.service;

import io.secstream.keymanager.internal.store.KeyStore;
import io.secstream.keymanager.internal.store.Kind;
import io.secstream.protocol.internal.history.KeptContracts;
import io.secstream.protocol.internal.plan.HistoryPlan;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.protocol.internal.wire.KeptContract;
import io.secstream.protocol.internal.wire.StoredHistory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers what any version of an app has kept in history, since that outlives the version. Use it
 * within the store's lock.
 */
record Shelves(KeyStore store, Scopes scopes) {
  /** An empty one if the app has never kept anything. */
  StoredHistory of(String app) {
    return store.find(Kind.HISTORY, app).orElse(StoredHistory.getDefaultInstance());
  }

  boolean hasKeptAnything(String app) {
    return store.find(Kind.HISTORY, app).isPresent();
  }

  boolean hasKeptStreams(String app) {
    return of(app).getContractsCount() > 0;
  }

  /** Notes a plan that follows one with these scopes. */
  void remember(Plan plan, List<String> keptBefore, String actor) {
    if (!plan.history().keepsAnything()) {
      return;
    }
    StoredHistory.Builder history = of(plan.app()).toBuilder().setApp(plan.app());
    Map<Long, KeptContract> contracts = new LinkedHashMap<>();
    history.getContractsList().forEach(kept -> contracts.put(kept.getContract().getId(), kept));
    for (HistoryPlan.KeptStream stream : plan.history().streams()) {
      KeptContract kept = KeptContracts.of(plan.contract(stream.name()), stream);
      contracts.put(kept.getContract().getId(), kept);
      history.putRetentionMillis(stream.name(), stream.retention().toMillis());
    }
    for (HistoryPlan.KeptResults results : plan.history().results()) {
      history.putRetentionMillis(results.name(), results.retention().toMillis());
      // While the scope was not kept, history may have been told to take no more under its last
      // key.
      if (!keptBefore.contains(results.name())) {
        scopes.rotate(plan.app(), results.name(), actor);
      }
    }
    store.put(history.clearContracts().addAllContracts(contracts.values()));
  }
}
