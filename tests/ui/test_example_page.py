async def test_the_example_is_not_covered_by_the_sidebar_when_the_window_narrows(open_screen):
    screen = await open_screen("example")
    await screen.sees("Example session")
    await screen.resize(50, 24)
    await screen.sees_no("Add a project")
    await screen.sees("Example session", "Ask a side question")
