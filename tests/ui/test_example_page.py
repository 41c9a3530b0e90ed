async def test_the_example_is_not_covered_by_the_sidebar_in_a_narrow_window(open_screen):
    screen = await open_screen("example", size=(50, 24))
    await screen.sees("Example session", "Ask a side question")
