from recounting import Observation, Recounting


def observation(type, start, text="", importance=0.8, **more):
    return Observation(type, start, start + 1, text, importance, 0.9, start, **more)


def test_the_merge_is_in_time_order_and_its_summary_has_only_what_was_observed():
    recounting = Recounting.merge(
        [
            observation("text", 9, "Happy birthday", highlights=((6, 14),)),
            observation("visual", 7, importance=0.6, names=("cake", "kitchen")),
            observation("sound", 5),
            observation("speech", 3, "Blow the candles out.", highlights=((0, 4), (9, 16))),
            observation("visual", 1, importance=0.9, names=("singing", "cake")),
        ],
        weak=[observation("visual", 20, importance=0.2, names=("dog",))],
    )
    assert [each.start for each in recounting.observations] == [1, 3, 5, 7, 9]
    assert recounting.best == recounting.observations
    assert recounting.summary == (
        "The picture shows singing, cake and kitchen; somebody says “Blow” and “candles”; "
        "the screen reads “birthday”; it sounds like the examples."
    )


def test_where_nothing_convinces_it_says_so_and_still_has_its_best():
    weak = [observation("visual", 1, importance=0.2), observation("speech", 4, importance=0.3)]
    recounting = Recounting.merge([], weak)
    assert recounting.observations == ()
    assert recounting.best == (weak[1],)
    assert recounting.summary == "Nothing in this video is convincing evidence."
    assert Recounting().best == ()


def test_parts_split_the_text_at_its_highlights():
    said = observation("speech", 0, "Cake <b> and tea", highlights=((0, 4), (13, 16)))
    assert said.parts == [("Cake", True), (" <b> and ", False), ("tea", True)]
