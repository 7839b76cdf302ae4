// Which devices the scripted Level Zero driver shows: its cards and their tiles,
// arranged by ZE_FLAT_DEVICE_HIERARCHY and narrowed by ZE_AFFINITY_MASK.
#pragma once

#include "script.hpp"

#include <algorithm>

namespace {

// A card, or one tile of a card.
struct Device {
  const script::Record *record;
  int number;    // the card's place in the description, which faults name
  int tile = -1; // none, for a card
  Device *card = nullptr;
  std::vector<Device *> tiles = {};

  // The description's units and memory are a whole card's.
  uint64_t share(const std::string &key, uint64_t otherwise) const {
    const uint64_t per_tile = record->number(key, otherwise) / std::max<uint64_t>(record->number("tiles"), 1);
    return per_tile * std::max<size_t>(tiles.size(), 1);
  }
  uint64_t units() const { return share("units", 8); }
  uint64_t memory() const { return share("memory", 1 << 30); }
};

// Level Zero calls a platform a driver.
struct Driver {
  std::vector<Device *> roots;
  std::string version = "1.3.0";
};

std::string variable(const char *name) { return getenv(name) ? getenv(name) : ""; }

bool hierarchy_is(const char *name) { return variable("ZE_FLAT_DEVICE_HIERARCHY") == name; }

// The mask only selects: its order means nothing, nor do entries that name no device.
bool mask_keeps(const std::string &entry) {
  const auto mask = script::split(variable("ZE_AFFINITY_MASK"), ',');
  return mask.empty() || std::count(mask.begin(), mask.end(), entry);
}

// COMPOSITE: the card is the root, and the mask names CARD or CARD.TILE.
std::vector<Device *> card_as_root(Device *card, int &position) {
  const std::string name = std::to_string(position++);
  for (int tile = 0; tile < int(card->record->number("tiles")); tile++)
    if (mask_keeps(name) || mask_keeps(name + "." + std::to_string(tile)))
      card->tiles.push_back(new Device{card->record, card->number, tile, card});
  if (card->tiles.size() == 1) { // a lone tile stands in for its card
    card->tiles[0]->card = nullptr;
    return card->tiles;
  }
  if (card->tiles.empty() && !mask_keeps(name) && !mask_keeps(name + ".0"))
    return {};
  return {card};
}

// FLAT and COMBINED: the tiles are the roots, and the mask counts them across
// cards. Only COMBINED leads from a tile back to its card.
std::vector<Device *> tiles_as_roots(Device *card, int &position) {
  const int tiles = card->record->number("tiles");
  if (!tiles && mask_keeps(std::to_string(position++)))
    return {card};
  for (int tile = 0; tile < tiles; tile++)
    if (mask_keeps(std::to_string(position++)))
      card->tiles.push_back(new Device{card->record, card->number, tile, hierarchy_is("COMBINED") ? card : nullptr});
  return card->tiles;
}

const std::vector<Driver *> &drivers() {
  static const auto &all = *[] {
    auto *made = new std::vector<Driver *>;
    const auto roots_of = hierarchy_is("COMPOSITE") ? card_as_root : tiles_as_roots;
    int number = 0, position = 0;
    for (const script::Record &record : script::records()) {
      if (record.kind == "platform")
        made->push_back(new Driver);
      if (record.kind != "device")
        continue;
      Driver &driver = *made->back();
      driver.version = record.text("driver", driver.version);
      for (Device *root : roots_of(new Device{&record, number++}, position))
        driver.roots.push_back(root);
    }
    made->erase(std::remove_if(made->begin(), made->end(), [](Driver *driver) { return driver->roots.empty(); }),
                made->end());
    return made;
  }();
  return all;
}

} // namespace
